- resources: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: mill}
    data:
      saw.yaml: |
        # the big one
        motor:
            rpm: 900 # at most
            wet: 'no'
  cases:
  - name: A pointer continues into YAML, which keeps its comments and layout
    ops: |
      - {op: replace, path: /data/saw.yaml/motor/rpm, value: 60}
      - {op: add, path: /data/saw.yaml/motor/volts, value: 230}
    expectedText: &edited |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: mill}
      data:
        saw.yaml: |
          # the big one
          motor:
              rpm: 60 # at most
              wet: 'no'
              volts: 230
  - name: Merge merges a map into a string
    ops: |
      - op: merge
        path: /data/saw.yaml
        value:
          motor:
            rpm: 60
            volts: 230
    expectedText: *edited
  - name: Merge merges text into a string
    ops: |
      - op: merge
        path: /data/saw.yaml
        value: |
          motor:
            rpm: 60
            volts: 230
    expectedText: *edited
  - name: A test reads inside a string
    ops: [{op: test, path: /data/saw.yaml/motor/rpm, value: 900}]
    unchanged: true
  - name: A missing key inside a string is an error
    ops: [{op: remove, path: /data/saw.yaml/motor/brake}]
    error: [brake]

- frame: {apiVersion: v1, kind: ConfigMap, metadata: {name: mill}, data: HERE}
  cases:
  - name: JSON stays JSON, on one line and with no final newline
    base: {saw: '{"rpm": 900, "wood": "oak"}'}
    ops: [{op: replace, path: /data/saw/wood, value: ash}, {op: add, path: /data/saw/belt, value: flat}]
    result: {saw: '{"rpm": 900, "wood": "ash", "belt": "flat"}'}
  - name: Indented JSON keeps its indentation and final newline
    base: {saw: "{\n    \"rpm\": 900\n}\n"}
    ops: [{op: add, path: /data/saw/belt, value: flat}]
    result: {saw: "{\n    \"rpm\": 900,\n    \"belt\": \"flat\"\n}\n"}
  - name: YAML with no final newline gets none
    base: {saw: "rpm: 900"}
    ops: [{op: add, path: /data/saw/belt, value: flat}]
    result: {saw: "rpm: 900\nbelt: flat"}
  - name: Selectors work inside a string
    base: {saw: "- name: gouge\n- name: skew\n"}
    ops: [{op: remove, path: "/data/saw/[name=gouge]"}]
    result: {saw: "- name: skew\n"}
  - name: A pointer continues into a string inside a string
    base: {saw: "inner: |\n  rpm: 900\n"}
    ops: [{op: replace, path: /data/saw/inner/rpm, value: 60}]
    result: {saw: "inner: |\n  rpm: 60\n"}
  - name: A string that holds no map or list is refused
    base: {saw: just some words}
    ops: [{op: add, path: /data/saw/rpm, value: 60}]
    error: [/data/saw]
  - name: A string that is broken YAML is refused
    base: {saw: "rpm: [900"}
    ops: [{op: add, path: /data/saw/rpm, value: 60}]
    error: [/data/saw]
  - name: Merging lines of broken YAML is refused, however short the document is
    base: {saw: "rpm: 900\n"}
    ops: [{op: merge, path: /data/saw, value: "belt: [flat\n"}]
    error: [not-a-document, /data/saw]
  - name: Text in a strategic patch replaces a document that it loses nothing of
    base: {saw: "rpm: 900\n"}
    patch: {saw: "belt: flat\nrpm: 450\n"}
    result: {saw: "belt: flat\nrpm: 450\n"}
