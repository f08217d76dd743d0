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
