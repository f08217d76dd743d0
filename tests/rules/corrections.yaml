# A printed correction has been applied in memory, and removes nothing.
- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: One corrected patch mends every list of the patch
    base: {a: [1], b: [1]}
    patch: {a: [2], b: [2]}
    error: ["{a: [2, {$patch: merge}], b: [2, {$patch: merge}]}"]
  - name: A correction reaches the lists inside an item
    base: {bits: [{name: gouge, sizes: [3]}, {name: skew}]}
    patch: {bits: [{name: gouge, sizes: [6]}]}
    error: ["[{name: gouge, sizes: [6, {$patch: merge}]}, {$patch: merge}]"]
  - name: A correction that offers merge reaches them too
    base: {guard: {drop: [ALL]}}
    ops: "- {op: add, path: /spec/guard, value: {drop: [NET]}}"
    error: ["{op: merge, path: /spec/guard, value: {drop: [NET, {$patch: merge}]}}"]
  - name: A restated command line gets its lost words back where they were
    base: {args: [cut, --rpm, "900", --wet, --mm, "3", --guard]}
    patch: {args: [cut, --rpm, "450", --mm, "6"]}
    error: ['args: [cut, --rpm, "450", --wet, --mm, "6", --guard]']
  - name: An add of a command line is restated too, since a merge would repeat the flag
    base: {args: [--rpm=900, --mm=3]}
    ops: "- {op: add, path: /spec/args, value: [--mm=6]}"
    error: ["{op: add, path: /spec/args, value: [--rpm=900, --mm=6]}"]
  - name: The only item of a list is merged into where that overwrites nothing
    base: {terms: [{matchExpressions: [{key: a}]}]}
    patch: {terms: [{matchExpressions: [{key: b}]}]}
    error: ["[{matchExpressions: [{key: b}], $patch: merge}]"]
  - name: A rule that differs in its values is added beside the old one
    base: {rules: [{resources: [pods], verbs: [get]}]}
    patch: {rules: [{resources: [jobs], verbs: [list]}]}
    error: ["[{resources: [jobs], verbs: [list]}, {$patch: merge}]"]
  - name: A new host for the only rule is a change of that host
    base: {rules: [{host: a.test, http: {paths: []}}]}
    patch: {rules: [{host: b.test}]}
    error: ['{op: replace, path: "/spec/rules/[host=a.test]/host", value: b.test}']
    hides: [corrected]
  - name: A scalar that is added at a list goes to its end
    base: {args: [--wet]}
    ops: "- {op: add, path: /spec/args, value: --slow}"
    error: ["{op: add, path: /spec/args/-, value: --slow}"]
  - name: Text that is added over other lines is appended
    base: {notes: "cut it\nsand it\n"}
    ops: [{op: add, path: /spec/notes, value: "wax it\n"}]
    error: ['op: append']
  - name: A document as text becomes the same data, which merges
    base: {saw.yaml: "rpm: 900\nbelt: flat\n"}
    patch: {saw.yaml: "rpm: 450\n"}
    error: ["{saw.yaml: {rpm: 450}}"]
  - name: A selector that fits several is told how to name one
    base: {rules: [{alert: Hot, labels: {level: warn}}, {alert: Hot, labels: {level: page}}]}
    ops: [{op: remove, path: "/spec/rules/[alert=Hot]"}]
    error: ["`[alert=Hot][labels.level=warn]`"]
    hides: [corrected]
  - name: A correction that would not apply is not printed
    base: {speeds: {low: 1}}
    ops: [{op: replace, path: spec/belts/flat, value: 1}]
    error: [bad-pointer]
    hides: [corrected]
  - name: A correction is tried on what earlier patches have made
    base: {}
    spec: |
      patches:
      - patch: {spec: {belts: {flat: 0}}}
      - patch: "- {op: replace, path: spec/belts/flat, value: 1}"
    error: ["{op: replace, path: /spec/belts/flat, value: 1}"]
  - name: A correction never puts a computed value in its expression's place
    base: {sizes: [3]}
    patch: {sizes: {$expr: "[6]"}}
    error: [list-would-lose]
    hides: [corrected]
  - name: A pointer into one line of text is told that it is a string
    base: {annotations: {wood.test/allow: "10.0.0.0/8,10.1.0.0/16"}}
    ops: [{op: add, path: /spec/annotations/wood.test~1allow/-, value: 10.2.0.0/16}]
    error: [is a string, "op: append"]
    hides: [corrected]
