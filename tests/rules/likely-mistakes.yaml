# Patches as people first write them, where the plain reading is not what they meant.

- resources: [{apiVersion: v1, kind: Secret, metadata: {name: mill}, data: {gears.yaml: "YTogMQpiOiAyCg==", pin: MTIz}, stringData: {word: plank}}]
  entry: {target: {kind: Secret}}
  cases:
  - name: A key of stringData may not hide parts of a document in data
    patch: {stringData: {gears.yaml: "a: 5\n"}}
    error: [text-would-lose, "`stringData` wins"]
  - name: A key of stringData takes the place of one that the patch removes from data
    patch: {stringData: {gears.yaml: "a: 5\n"}, data: {gears.yaml: null}}
    changed: [Secret/mill]
  - name: A key of stringData may change a plain value in data
    patch: {stringData: {pin: "456"}}
    changed: [Secret/mill]
  - name: A change to data that stringData hides is refused
    ops: [{op: add, path: /data/word, value: YmVhbQ==}]
    error: [hidden-by-string-data]
    hides: [plank, YmVhbQ]
  - name: A value that YAML reads as a tag is refused
    patch: |
      stringData:
        word: !Beam42
    error: [syntax, put it in quotes]
    hides: [Beam42]

- resources: |
    apiVersion: v1
    kind: Pod
    metadata: {name: mill}
    spec:
      containers:
      - {name: saw, image: saw, args: [--port, "80", --wood=oak, --wood=elm, --gates=A=true, --log=info], env: [{name: A, value: a}]}
      volumes: [{name: plans, configMap: {name: plans}}]
  entry: {target: {kind: Pod}}
  cases:
  - name: A value that YAML reads as a comment is refused
    patch: |
      spec:
        containers:
        - name: saw
          env:
          - name: COLOR
            value: #fff
    error: [blank-key, starts a comment]
  - name: A blank emptyDir does not pass for a change of the source
    patch: |
      spec:
        volumes:
        - name: plans
          emptyDir:
    error: [blank-key, "emptyDir: {}"]
  - name: A correction changes a flag with one value in place
    patch: {spec: {containers: [{name: saw, args: [--log=debug]}]}}
    error: [list-would-lose, "--gates=A=true, --log=debug]"]
  - name: A correction leaves no value behind without its flag
    patch: {spec: {containers: [{name: saw, args: [--port=81]}]}}
    error: [list-would-lose, "[--port=81, {$patch: merge}]"]
  - name: A correction adds to a flag that is repeated
    patch: {spec: {containers: [{name: saw, args: [--wood=ash]}]}}
    error: [list-would-lose, "[--wood=ash, {$patch: merge}]"]
  - name: A correction adds to a flag that holds settings
    patch: {spec: {containers: [{name: saw, args: [--gates=B=true]}]}}
    error: [list-would-lose, "[--gates=B=true, {$patch: merge}]"]
  - name: A corrected operation keeps the spelling of a word that could be a boolean
    ops: [{op: add, path: /spec/containers/0/env/-, value: {name: A, value: y}}]
    warning: [add-makes-duplicate, "{name: A, value: y}"]
    changed: [Pod/mill]
  - name: An unknown field of an operation is answered with those that it takes
    ops: [{op: substitute, path: /spec/containers/0/image, pattern: saw, value: drill}]
    error: [bad-operation, "`find`, `value`"]

- resources: |
    apiVersion: example.com/v1
    kind: Sluice
    metadata: {name: mill}
    spec:
      routes: [{match: [/api], to: [api]}, {to: [web]}]
      env: [{name: A, value: a}]
  entry: {target: {kind: Sluice}}
  cases:
  - name: A part of an item is taken for an edit, and not offered as a new item
    patch: {spec: {routes: [{match: [/api], timeout: 5s}]}}
    error: [list-would-lose, "`op: merge` at `/spec/routes/0`"]
    hides: [corrected]
  - name: A map that is no item is not offered as one
    patch: {spec: {env: {B: b}}}
    error: [type-mismatch]
    hides: [corrected]
  - name: An item without its dash is offered with one
    patch: {spec: {env: {name: B, value: b}}}
    error: [type-mismatch, corrected]

- resources: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: mill}
    data:
      values: "a: 1\nb: [p]\n"
      saw.json: '{"teeth": 24}'
      saw.toml: "teeth = 24\n"
      notes: "from: the yard\nto: the mill\n"
  entry: {target: {name: mill}}
  cases:
  - name: Text that is appended to YAML may not repeat a key
    ops: [{op: append, path: /data/values, value: "b: [q]\n"}]
    error: [breaks-document, a key twice]
  - name: A repeated key is a loss, which allowInvalid does not permit
    entry: {target: {name: mill}, options: {allowInvalid: true}}
    ops: [{op: append, path: /data/values, value: "b: [q]\n"}]
    error: [breaks-document]
  - name: A substitution may not break a JSON file
    ops: [{op: substitute, path: /data/saw.json, find: "24", value: many}]
    error: [breaks-document]
  - name: Text that is appended may not break a TOML file
    ops: [{op: append, path: /data/saw.toml, value: "teeth = 36\n"}]
    error: [breaks-document]
  - name: A document may be broken under allowInvalid
    entry: {target: {name: mill}, options: {allowInvalid: true}}
    ops: [{op: substitute, path: /data/saw.json, find: "24", value: TEETH}]
    changed: [ConfigMap/mill]
  - name: Text that is YAML by chance takes any line
    ops: [{op: append, path: /data/notes, value: "by cart\n"}]
    changed: [ConfigMap/mill]
  - name: A patch that is only another name says that it renames nothing
    patch: {metadata: {name: shed}}
    warning: [header-name-ignored, allowNameChange]
    unchanged: true
