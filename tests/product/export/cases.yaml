# `hunter2` is each Secret's value that no config holds. A case whose name starts with `refused: ` has no export.
- name: an item is found by its key, and the image is free to change
  input: &web |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: proxy, image: "proxy:1"}
          - name: app
            image: app:1
            args: [--workers, "2", --retries, "2"]
            env: [{name: A, value: a}, {name: B, value: b}, {name: C, value: c}]
  config: |
    - at: podTemplate
      patch: {spec: {containers: [{name: app, env: [{name: B, value: new}, {name: C, $patch: delete}]}]}}
  flows: [["app:1", "app:2"], ["value: b", "value: other"], ["{name: C, value: c}", "{name: C, value: c}, {name: D, value: d}"]]
  stops: [["- {name: proxy", "- {name: log, image: log}\n      - {name: proxy"], ["{name: A, value: a}, ", ""]]

- name: a new map never wipes one that the base gains
  input: *web
  config: |
    - at: podTemplate
      patch: {metadata: {labels: {team: shop}}, spec: {nodeSelector: {pool: web}, priorityClassName: high}}
    - patch: {metadata: {annotations: {owner: shop}}}
  flows: [["{name: web}", "{name: web, annotations: {a: b}}"], ["{labels: {app: web}}", "{labels: {app: web, a: b}}"]]
  stops: [["      containers:", "      nodeSelector: {zone: a}\n      containers:"]]

- name: the value of a flag is known by the flag
  input: *web
  config: |
    - patch: [{op: replace, path: "/spec/template/spec/containers/[name=app]/args/1", value: "8"}]
  stops: [['--workers, "2", --retries', '--retries, "2", --workers']]

- name: a restated list gets only what is new
  input: *web
  config: |
    - at: podTemplate
      patch: {spec: {containers: [{name: app, args: [--workers, "2", --retries, "2", --verbose]}]}}

- name: a list that is to be replaced is replaced, whatever it gains
  input: *web
  config: |
    - at: podTemplate
      patch: {spec: {containers: [{name: app, env: [{$patch: replace}, {name: A, value: a}]}]}}
    - patch: [{op: replace, path: "/spec/template/spec/containers/[name=app]/args", value: [--workers, "2"]}]
  flows: [["{name: A, value: a}", "{name: Z, value: z}, {name: A, value: a}"], ["[--workers", "[-v, --workers"]]

- name: items that move, and one between two others
  input: *web
  config: |
    - at: podTemplate
      patch:
      - {op: move, from: /spec/containers/1/env/2, path: /spec/containers/1/env/0}
      - {op: add, path: "/spec/containers/[name=app]", value: {name: log, image: log}}
  stops: [["{name: B, value: b}, {name: C, value: c}", "{name: C, value: c}, {name: B, value: b}"]]

- name: edits that build on each other become one, and those that cancel out none
  input: *web
  config: |
    - patch: {spec: {replicas: 5}, metadata: {labels: {a: one}}}
    - patch: {spec: {replicas: 2}, metadata: {labels: {a: two, b: two}}}

- name: nothing to do
  input: *web
  config: |
    - patch: {spec: {replicas: 2}}

- name: a copied or moved value is tested
  input: &kiln |
    apiVersion: clay.test/v1
    kind: Kiln
    metadata: {name: big}
    spec:
      heat: 900
      fuel: {kind: wood}
      shelves: [{name: top, load: 3}, {name: low, load: 5}]
      rules:
      - {verbs: [get], resources: [pots], image: "a:1"}
      - {verbs: [get], resources: [cups], image: "a:1"}
      app.yaml: |
        size: 1
        mode: slow
  config: |
    - patch:
      - {op: copy, from: /spec/heat, path: /spec/maxHeat}
      - {op: move, from: /spec/fuel, path: /spec/source}
  flows: [["load: 3", "load: 4"]]
  stops: [["900", "950"], ["kind: wood", "kind: wood, dry: true"]]

- name: an edit in a string tests all of it, once
  input: *kiln
  config: |
    - patch: [{op: replace, path: /spec/app.yaml/size, value: 2}]
    - patch: [{op: add, path: /spec/app.yaml/door, value: shut}]
  flows: [["900", "950"]]
  stops: [["slow", "fast"]]

- name: an item with no key is known by what it holds
  input: *kiln
  config: |
    - patch: [{op: add, path: /spec/rules/1/verbs/-, value: list}]
  flows: [['[cups], image: "a:1"', '[cups], image: "a:2"']]
  stops: [["  rules:\n", "  rules:\n  - {verbs: [get], resources: [jugs]}\n"]]

- name: a value that is set only if absent
  input: *kiln
  config: |
    - patch: [{op: add, path: /spec/door, value: shut, ifAbsent: true}]
  stops: [["heat: 900", "heat: 900\n  door: open"]]

- name: text stays text
  input: *kiln
  config: |
    - patch: |
        spec:
          # A comment may hold anything: hunter2.
          "a/b~c, {d}": "x, y} # z"
          words: ["yes", "1.10", "0644", "2024-01-02", "a && b > c", "${VAR}", " lead", "tab\t", "", "null", "- x", "\e"]
          "no": "on"
          numbers: [0x1F, 1.5, null]
          script: "  indented\nlines \n\n"

- name: the config's own test is kept
  input: *kiln
  config: |
    - patch: [{op: test, path: "/spec/shelves/[name=low]/load", value: 5}, {op: test, path: /spec/door, value: null}]
  flows: [["load: 3", "load: 4"]]
  stops: [["load: 5", "load: 6"], ["heat: 900", "heat: 900\n  door: open"]]

- name: a copy from an item, in a pod template
  input: *web
  config: |
    - at: podTemplate
      patch: [{op: copy, from: "/spec/containers/[name=app]/env/[name=B]/value", path: /metadata/labels/b}]
  flows: [["app:1", "app:2"]]
  stops: [["value: b", "value: other"]]

- name: text that is substituted, appended or prepended
  input: *web
  config: |
    - at: podTemplate
      patch:
      - {op: substitute, path: "/spec/containers/[name=proxy]/image", find: ^, value: mirror/}
      - {op: append, path: "/spec/containers/[name=app]/env/[name=A]/value", value: z, separator: ","}
      - {op: prepend, path: /spec/hostname, value: web, separator: "-"}
      - {op: append, path: "/spec/containers/[name=app]/args", value: [--verbose]}
  flows: [["app:1", "app:2"], ["[--workers", "[-q, --workers"]]
  stops: [["proxy:1", "proxy:2"], ["value: a", "value: other"], ["      containers:", "      hostname: a\n      containers:"]]

- name: an expression is guarded by what it reads
  input: *web
  config: |
    - patch: {spec: {replicas: {$expr: self * 2}, minReadySeconds: {$expr: "object.spec.?paused.orValue(false) ? 0 : 5"}}}
    - at: containers
      patch: {workingDir: {$expr: "'/srv/' + container.name"}}
    - at: podTemplate
      patch: [{op: replace, path: "/spec/containers/1/env/[name=A]/value", value: {$expr: item.value + item.name}}]
  flows: [["app:1", "app:2"], ["value: b", "value: other"]]
  stops: [["replicas: 2", "replicas: 3"], ["replicas: 2", "replicas: 2\n  paused: true"], ["value: a", "value: other"]]

- name: a variable holds the value from before the patch wrote to it
  input: *web
  config: |
    - at: containers
      when: container.name == 'proxy'
      patch:
      - {op: replace, path: /image, value: other}
      - {op: add, path: /workingDir, value: {$expr: container.image}}
  flows: [["app:1", "app:2"]]
  stops: [["proxy:1", "proxy:2"]]

- name: a condition is guarded, and leaves the images free
  input: *web
  config: |
    - when: has(object.spec.selector) && object.spec.template.spec.containers.all(c, c.name != 'log')
      patch: {spec: {paused: true}}
    - when: object.spec.replicas > 5
      patch: {spec: {minReadySeconds: 9}}
  flows: [["app:1", "app:2"]]
  stops: [["name: proxy", "name: log"], ["value: c}]", "value: c}]\n      - {name: log, image: log}"], ["  selector:", "  other:"]]

- name: a copy from another resource tests it there, as it was before the patch
  input: &pair |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: source}, data: {host: db, port: "1"}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: copy}, data: {}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hunter2}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: app, envFrom: [{configMapRef: {name: source}}, {secretRef: {name: db}}]}]}
  config: |
    - target: {kind: ConfigMap}
      patch:
      - {op: copy, source: {name: source}, from: /data/host, path: /data/was}
      - {op: add, path: /data/host, value: new}
  flows: [['port: "1"', 'port: "2"']]
  stops: [["host: db", "host: other"]]

- name: a checksum is guarded by the data that it sums up
  input: *pair
  config: |
    - {target: {name: source}, patch: {data: {host: new}}, options: {rollWorkloads: true}}
  flows: [["image: app", "image: other"]]
  stops: [['port: "1"', 'port: "2"']]

- name: "refused: a checksum of a Secret"
  input: *pair
  config: |
    - {target: {kind: Secret}, patch: {stringData: {user: admin}}, options: {rollWorkloads: true}}

- name: "refused: a copy from a Secret into another resource"
  input: *pair
  config: |
    - {target: {name: copy}, patch: [{op: copy, source: {kind: Secret}, from: /stringData/password, path: /data/a}]}

- name: "refused: an expression that reads a Secret's value"
  input: *pair
  config: |
    - {target: {kind: Secret}, patch: {stringData: {url: {$expr: "'db://' + object.stringData.password"}}}}

- name: "refused: a test that computes a Secret's value"
  input: *pair
  config: |
    - {target: {kind: Secret}, patch: [{op: test, path: /stringData/password, value: {$expr: self}}]}

- name: "refused: text that is appended to a Secret's value"
  input: *pair
  config: |
    - {target: {kind: Secret}, patch: [{op: append, path: /stringData/password, value: x, separator: ","}]}

- name: a condition may ask whether a Secret has a key
  input: *pair
  config: |
    - {target: {kind: Secret}, when: has(object.stringData.password), patch: {stringData: {user: admin}}}
  flows: [["hunter2", "other"]]
  stops: [["password: hunter2", "token: a"]]

- name: a deletion, and a rename to the name that it frees
  input: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: new.v2}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}
  config: |
    - {target: {name: old}, patch: {$patch: delete}}
    - {target: {name: new.v2}, patch: [{op: replace, path: /metadata/name, value: old}]}

- name: a Secret gets the config's values, and shows none of its own
  input: &secret |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    data: {old: aHVudGVyMg==, gone: aHVudGVyMg==, key: aHVudGVyMg==}
    stringData:
      user: hunter2
      app.yaml: |
        password: hunter2
        port: 1
  config: |
    - patch: {stringData: {user: admin}, data: {gone: null}}
    - patch:
      - {op: replace, path: /stringData/app.yaml, value: "port: 2\nhost: db\n"}
      - {op: move, from: /data/old, path: /data/new}
      - {op: copy, from: /data/key, path: /data/spare}
  flows: [["key: aHVudGVyMg==", "key: b3RoZXI="], ["old: aHVudGVyMg==", "old: b3RoZXI="]]
  stops: [[", key: aHVudGVyMg==", ""]]

- name: "refused: an edit inside a Secret's value"
  input: *secret
  config: |
    - patch: [{op: replace, path: /stringData/app.yaml/port, value: 2}]

- name: "refused: a substitution in a Secret's encoded value"
  input: *secret
  config: |
    - patch: [{op: substitute, path: /data/key, find: "2", value: "3"}]

- name: "refused: an edit of a Secret's value after it was copied"
  input: *secret
  config: |
    - patch:
      - {op: copy, from: /stringData/app.yaml, path: /stringData/other.yaml}
      - {op: replace, path: /stringData/other.yaml/port, value: 2}

- name: "refused: a Secret's value that is copied into a new map"
  input: *secret
  config: |
    - patch: [{op: copy, from: /stringData/user, path: /metadata/labels/user}]

- name: a Secret inside another kind is not used as a key
  input: |
    apiVersion: clay.test/v1
    kind: Bundle
    metadata: {name: all}
    spec:
      objects:
      - {kind: Secret, stringData: {password: hunter2}}
      - {kind: Pot, glaze: blue}
  config: |
    - patch: [{op: remove, path: /spec/objects/0}]

- name: "refused: what kustomize would change or cannot read"
  input: |
    {apiVersion: v1, kind: Kiln, metadata: {name: large}, spec: {id: 9007199254740993}}
    ---
    {apiVersion: v1, kind: Kiln, metadata: {name: infinite}, spec: {heat: .inf}}
    ---
    {apiVersion: v1, kind: Kiln, metadata: {name: key}, spec: {9000: tcp}}
    ---
    {apiVersion: v1, kind: Kiln, metadata: {name: merge}, spec: {"<<": a}}
    ---
    {apiVersion: v1, kind: Kiln, metadata: {generateName: job-}}
    ---
    {apiVersion: v1, kind: Kiln, metadata: {name: twin}, spec: {a: 1}}
    ---
    {apiVersion: v1, kind: Kiln, metadata: {name: twin}, spec: {a: 2}}
  config: |
    - patch: {spec: {door: shut}}

- name: "refused: a config with an error"
  input: *kiln
  config: |
    - {target: {name: bug}, patch: {spec: {door: shut}}}

- name: every part of a merge key is tested, and one that is left out as null
  input: &keyed |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: dns, labels: {tier: edge}, annotations: {owner: net}}
    spec:
      selector: {matchLabels: {app: dns}}
      template:
        metadata: {labels: {app: dns}}
        spec:
          tolerations: [{key: a, effect: NoSchedule}]
          volumes: [{name: v, configMap: {name: zones}}]
          containers:
          - name: app
            image: app:1
            ports: [{containerPort: 53, protocol: TCP}, {containerPort: 80}]
  config: |
    - at: containers
      patch: {ports: [{containerPort: 53, protocol: TCP, hostPort: 53}, {containerPort: 80, hostPort: 80}]}
  flows: [["app:1", "app:2"], ["protocol: TCP}", "protocol: TCP, name: dns}"]]
  stops: [["protocol: TCP", "protocol: UDP"], ["{containerPort: 80}", "{containerPort: 80, protocol: UDP}"]]

- name: every part of an identity is tested
  input: *keyed
  config: |
    - at: podTemplate
      patch: [{op: remove, path: "/spec/tolerations/[effect=NoSchedule]"}]
  stops: [["[{key: a,", "[{key: a, effect: NoExecute}, {key: a,"], ["[{key: a,", "[{key: a, value: b,"]]

- name: every field that a selector names is tested
  input: *keyed
  config: |
    - at: podTemplate
      patch: [{op: add, path: "/spec/volumes/[configMap.name=zones]/configMap/optional", value: true}]
  flows: [["{name: zones}", "{name: zones, defaultMode: 256}"]]
  stops: [["{name: zones}", "{name: other}"]]

- name: the labels and annotations that select a resource are tested
  input: *keyed
  config: |
    - target: {labelSelector: tier=edge, annotationSelector: owner}
      exclude: [{labelSelector: frozen}]
      patch: {spec: {replicas: 0}}
  flows: [["{tier: edge}", "{tier: edge, a: b}"]]
  stops: [["tier: edge", "tier: db"], ["{owner: net}", "{a: b}"], ["{tier: edge}", "{tier: edge, frozen: x}"]]
