- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {rpm: 900}
  cases:
  - name: Patches apply in order, inline or as strings, and each sees those before it
    spec: |
      patches:
      - patch: {spec: {belt: flat}}
      - patch: [{op: move, from: /spec/belt, path: /spec/spare}]
      - patch: "spec: {rpm: 60}"
    result: {rpm: 60, spare: flat}
  - name: A target sees what an earlier patch wrote
    spec: |
      patches:
      - patch: {metadata: {labels: {shift: day}}}
      - {target: {labelSelector: shift=day}, patch: {metadata: {labels: null}, spec: {rpm: 60}}}
    result: {rpm: 60}
  - name: The documents of one patch apply in turn
    ops: |
      spec: {rpm: 60, belt: flat}
      ---
      # nothing here
      ---
      spec: {rpm: 70}
    result: {rpm: 70, belt: flat}
  - name: The type can be stated
    spec: |
      patches:
      - {type: strategic, patch: {spec: {rpm: 60}}}
      - {type: json, patch: [{op: add, path: /spec/belt, value: flat}]}
    result: {rpm: 60, belt: flat}
  - name: A map is no JSON patch
    spec: {patches: [{type: json, patch: {spec: {rpm: 60}}}]}
    error: [list]
  - name: A list is no strategic patch
    spec: {patches: [{type: strategic, patch: [{op: remove, path: /spec/rpm}]}]}
    error: [map]
  - name: A scalar is no patch
    ops: faster.yaml
    error: []
  - name: An unknown type is refused
    spec: {patches: [{type: overlay, patch: {spec: {rpm: 60}}}]}
    error: [strategic, json, merge]
  - name: An unknown starting place is refused
    spec: {patches: [{at: container, patch: {tty: true}}]}
    error: [podTemplate]
  - name: An entry needs a patch or a path
    spec: {patches: [{target: {kind: Lathe}}]}
    error: [patch, path]
  - name: An entry may not have both a patch and a path
    files: {slow.yaml: {spec: {rpm: 60}}}
    spec: {patches: [{path: slow.yaml, patch: {spec: {rpm: 70}}}]}
    error: [patch, path]
  - name: patches and manifestPatches exclude each other
    spec: {patches: [{patch: {spec: {rpm: 60}}}], manifestPatches: ["{kind: Lathe, spec: {rpm: 70}}"]}
    error: [manifestPatches]
  - name: manifestPatches are RFC 7396 patches
    base: {env: [{name: TZ, value: UTC}]}
    spec: {manifestPatches: ["{kind: Lathe, spec: {env: [{name: RPM, value: low}]}}"]}
    result: {env: [{name: RPM, value: low}]}

  - name: An unknown field of the spec is refused, with the nearest name
    spec: {mergKeys: [], patches: []}
    error: [mergKeys, mergeKeys]
  - name: An unknown field of an entry is refused, with the nearest name
    spec: {patches: [{exlude: [], patch: {spec: {rpm: 60}}}]}
    error: [exlude, exclude]
  - name: An unknown field of a target is refused, with the nearest name
    spec: {patches: [{target: {labelselector: a=b}, patch: {spec: {rpm: 60}}}]}
    error: [labelselector, labelSelector]
  - name: An unknown option is refused, with the nearest name
    spec: {patches: [{options: {allowOverwite: true}, patch: {spec: {rpm: 60}}}]}
    error: [allowOverwite, allowOverwrite]
  - name: A field beside the spec is refused
    config: {apiVersion: krm-patch.dev/v1, kind: Patches, metadata: {name: rules}, patches: [{patch: {spec: {rpm: 60}}}]}
    error: [patches]

  - name: The spec's options are defaults for every patch
    spec: |
      options: {createParents: true}
      patches:
      - patch: [{op: add, path: /spec/bed/mm, value: 3}]
      - {options: {allowNoMatch: true}, patch: [{op: add, path: /spec/rest/mm, value: 6}]}
    result: {rpm: 900, bed: {mm: 3}, rest: {mm: 6}}
  - name: A patch can turn a default off
    spec: |
      options: {createParents: true}
      patches:
      - {options: {createParents: false}, patch: [{op: add, path: /spec/bed/mm, value: 3}]}
    error: [createParents]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
  base: [{form: v, mm: 3}]
  cases:
  - name: The spec's mergeKeys serve every patch
    spec: |
      mergeKeys: [{path: /spec/bits, keys: [form], target: {kind: Lathe}}]
      patches:
      - patch: {spec: {bits: [{form: u}]}}
      - patch: [{op: merge, path: /spec/bits, value: [{form: v, mm: 4}]}]
    result: [{form: v, mm: 4}, {form: u}]
  - name: A patch's own mergeKeys come before the spec's
    spec: |
      mergeKeys: [{path: /spec/bits, keys: [form]}]
      patches:
      - {mergeKeys: [{path: /spec/bits, keys: [mm]}], patch: {spec: {bits: [{form: u, mm: 3}]}}}
      - patch: {spec: {bits: [{form: u, mm: 4}]}}
    result: [{form: u, mm: 4}]
  - name: mergeKeys for another target do not apply, and going unused is a warning
    spec: |
      mergeKeys: [{path: /spec/bits, keys: [form], target: {kind: Drill}}]
      patches:
      - patch: {spec: {bits: [{form: u, mm: 6}, {form: v, mm: 3}]}}
    result: [{form: u, mm: 6}, {form: v, mm: 3}]
    warning: [mergeKeys, /spec/bits]
  - name: A patch's unused mergeKeys are a warning
    entry: {mergeKeys: [{path: /spec/bitz, keys: [form]}]}
    patch: [{form: u, mm: 6}, {form: v, mm: 3}]
    result: [{form: u, mm: 6}, {form: v, mm: 3}]
    warning: [mergeKeys, /spec/bitz]
  - name: mergeKeys need at least one key
    entry: {mergeKeys: [{path: /spec/bits, keys: []}]}
    patch: [{form: u, mm: 6}]
    error: [keys]
