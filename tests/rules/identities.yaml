- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: Rules are known by host, and paths by path
    base: {rules: [{host: a.test, paths: [{path: /in, w: 1}, {path: /out}]}, {host: b.test}]}
    patch: {rules: [{host: a.test, paths: [{path: /in, w: 2}]}, {$patch: merge}]}
    result: {rules: [{host: a.test, paths: [{path: /in, w: 2}, {path: /out}]}, {host: b.test}]}
  - name: Rules are known by alert or record
    base: {rules: [{alert: Hot, expr: a, for: 1m}, {record: rpm, expr: b}]}
    patch: {rules: [{alert: Hot, for: 9m}, {record: rpm, expr: c}, {$patch: merge}]}
    result: {rules: [{alert: Hot, expr: a, for: 9m}, {record: rpm, expr: c}]}
  - name: valuesFrom is known by name, kind, valuesKey and targetPath
    base: {valuesFrom: [{kind: Secret, name: s, valuesKey: a}, {kind: Secret, name: s, valuesKey: b}]}
    patch: {valuesFrom: [{name: s, valuesKey: b, optional: true}, {$patch: merge}]}
    result: {valuesFrom: [{kind: Secret, name: s, valuesKey: a}, {kind: Secret, name: s, valuesKey: b, optional: true}]}
  - name: Triggers are known by type and name
    base: {triggers: [{type: cron, name: dawn, at: 5}, {type: cron, name: dusk, at: 19}, {type: cpu, at: 50}]}
    patch: {triggers: [{type: cron, name: dusk, at: 21}, {type: cpu, at: 70}, {$patch: merge}]}
    result: {triggers: [{type: cron, name: dawn, at: 5}, {type: cron, name: dusk, at: 21}, {type: cpu, at: 70}]}
  - name: Tolerations are known by key, value and effect
    base: {tolerations: [{key: dust, effect: NoSchedule}]}
    patch: {tolerations: [{key: dust, effect: NoExecute}, {$patch: merge}]}
    result: {tolerations: [{key: dust, effect: NoSchedule}, {key: dust, effect: NoExecute}]}
  - name: Sources are known by repoURL, chart, path and ref
    base: {sources: [{repoURL: r.test, path: saw, rev: a}, {repoURL: r.test, path: fan, rev: a}]}
    patch: {sources: [{repoURL: r.test, path: fan, rev: b}, {$patch: merge}]}
    result: {sources: [{repoURL: r.test, path: saw, rev: a}, {repoURL: r.test, path: fan, rev: b}]}
  - name: Scrape configs are known by job_name, under each of their field names
    base: {extraScrapeConfigs: [{job_name: j, a: 1}], scrapeConfigs: [{job_name: j, a: 1}],
      scrape_configs: [{job_name: j, a: 1}]}
    patch: {extraScrapeConfigs: [{job_name: j, b: 2}, {$patch: merge}],
      scrapeConfigs: [{job_name: j, b: 2}, {$patch: merge}], scrape_configs: [{job_name: j, b: 2}, {$patch: merge}]}
    result: {extraScrapeConfigs: [{job_name: j, a: 1, b: 2}], scrapeConfigs: [{job_name: j, a: 1, b: 2}],
      scrape_configs: [{job_name: j, a: 1, b: 2}]}
  - name: remoteWrite is known by url, before name
    base: {remoteWrite: [{url: m.test, name: old, a: 1}]}
    patch: {remoteWrite: [{url: m.test, name: new}, {$patch: merge}]}
    result: {remoteWrite: [{url: m.test, name: new, a: 1}]}
  - name: Endpoints are known by port and path
    base: {endpoints: [{port: web, path: /a}], podMetricsEndpoints: [{port: web, path: /a}]}
    patch: {endpoints: [{port: web, path: /b}, {$patch: merge}],
      podMetricsEndpoints: [{port: web, interval: 9s}, {$patch: merge}]}
    result: {endpoints: [{port: web, path: /a}, {port: web, path: /b}],
      podMetricsEndpoints: [{port: web, path: /a, interval: 9s}]}
  - name: Any list is known by name, kind and namespace
    base: {refs: [{name: oak, kind: Log}, {name: oak, kind: Plank, namespace: yard}]}
    patch: {refs: [{name: oak, kind: Plank, dry: true}, {name: oak, kind: Plank, namespace: shed}, {$patch: merge}]}
    result: {refs: [{name: oak, kind: Log}, {name: oak, kind: Plank, namespace: yard, dry: true},
      {name: oak, kind: Plank, namespace: shed}]}
  - name: Any list is known by metadata.name
    base: {parts: [{metadata: {name: bed}, kg: 40}, {metadata: {name: rest}}]}
    patch: {parts: [{metadata: {name: bed}, kg: 55}, {$patch: merge}]}
    result: {parts: [{metadata: {name: bed}, kg: 55}, {metadata: {name: rest}}]}
  - name: A row that no item has is passed over
    base: {rules: [{name: guard, a: 1}]}
    patch: {rules: [{name: guard, b: 2}, {$patch: merge}]}
    result: {rules: [{name: guard, a: 1, b: 2}]}
  - name: The item whose parts are all equal wins over one that merely agrees
    base: {refs: [{name: oak, kind: Log}, {name: oak}]}
    patch: {refs: [{name: oak, dry: true}, {$patch: merge}]}
    result: {refs: [{name: oak, kind: Log}, {name: oak, dry: true}]}
  - name: An item that agrees with several is refused
    base: {refs: [{name: oak, kind: Log}, {name: oak, kind: Plank}]}
    patch: {refs: [{name: oak, dry: true}, {$patch: merge}]}
    error: [refs, mergeKeys]
  - name: A field is an identity only in the lists that the table names
    base: {mirrors: [{url: m.test, a: 1}], bits: [{id: 7, a: 1}]}
    patch: {mirrors: [{url: m.test, a: 2}, {$patch: merge}], bits: [{id: 7, a: 2}, {$patch: merge}]}
    result: {mirrors: [{url: m.test, a: 1}, {url: m.test, a: 2}], bits: [{id: 7, a: 1}, {id: 7, a: 2}]}

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: Two new items of one identity are both added
    base: {bits: [{name: a}]}
    patch: {bits: [{name: b, mm: 1}, {name: b, mm: 2}, {$patch: merge}]}
    result: {bits: [{name: a}, {name: b, mm: 1}, {name: b, mm: 2}]}
  - name: Two patch items for one item of the list are refused, and the item is named
    base: {bits: [{name: a, mm: 1}]}
    patch: {bits: [{name: a, mm: 2}, {name: a, mm: 3}, {$patch: merge}]}
    error: [item-fits-several, "[name=a]"]
  - name: An item may be restated twice
    base: {bits: [{name: a, mm: 1}]}
    patch: {bits: [{name: a, mm: 1}, {name: a, mm: 1}, {$patch: merge}]}
    unchanged: true
  - name: An item with no identity and no directive is added beside another such
    base: {bits: [{name: a}, {mm: 1}]}
    patch: {bits: [{mm: 2}, {$patch: merge}]}
    result: {bits: [{name: a}, {mm: 1}, {mm: 2}]}
  - name: Deleting an item with no identity is refused
    base: {bits: [{name: a}]}
    patch: {bits: [{mm: 2, $patch: delete}]}
    error: [no-key-to-merge-by]
  - name: Deleting an absent item by its identity is only a warning
    base: {bits: [{name: a}, {mm: 1}]}
    patch: {bits: [{name: b, $patch: delete}]}
    unchanged: true
    warning: [nothing-to-delete]
  - name: An item that is restated whole is not ambiguous among those of its identity
    base: {bits: [{name: a, size: 1}, {name: a, size: 2}]}
    patch: {bits: [{name: a, size: 2}, {$patch: merge}]}
    unchanged: true
  - name: An item that is restated whole keeps its nulls
    base: {bits: [{name: a, size: null}]}
    patch: {bits: [{name: a, size: null}, {$patch: merge}]}
    unchanged: true
