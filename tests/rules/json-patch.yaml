- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {rpm: 900, bits: [3, 6]}
  cases:
  - name: Add sets a key, inserts before an index and appends at the end
    ops: [{op: add, path: /spec/rpm, value: 1200}, {op: add, path: /spec/bits/1, value: 4},
      {op: add, path: /spec/bits/-, value: 8}, {op: add, path: /spec/bits/4, value: 9}]
    result: {rpm: 1200, bits: [3, 4, 6, 8, 9]}
  - name: Remove, replace, copy and move follow the RFC
    ops: [{op: remove, path: /spec/bits/0}, {op: replace, path: /spec/bits/0, value: 7},
      {op: copy, from: /spec/bits, path: /spec/spare}, {op: move, from: /spec/rpm, path: /spec/bits/0}]
    result: {bits: [900, 7], spare: [7]}
  - name: Escapes stand for a slash and a tilde
    ops: [{op: add, path: /spec/a~1b~01, value: 1}]
    result: {rpm: 900, bits: [3, 6], a/b~1: 1}
  - name: Add can write null
    ops: [{op: add, path: /spec/brake, value: null}]
    result: {rpm: 900, bits: [3, 6], brake: null}
  - name: Text in JSON is a patch
    ops: '[{"op": "remove", "path": "/spec/bits"}]'
    result: {rpm: 900}
  - name: Every document of a JSON patch applies
    ops: |
      - {op: remove, path: /spec/bits}
      ---
      - {op: replace, path: /spec/rpm, value: 60}
    result: {rpm: 60}
  - name: An empty list of operations does nothing
    ops: []
    unchanged: true
  - name: Replace on a missing key adds it, with a warning
    ops: [{op: replace, path: /spec/belt, value: flat}]
    result: {rpm: 900, bits: [3, 6], belt: flat}
    warning: [belt]
  - name: Index -1 is the last item, with a warning
    ops: [{op: replace, path: /spec/bits/-1, value: 7}]
    result: {rpm: 900, bits: [3, 7]}
    warning: ["-1"]
  - name: Add at index -1 appends
    ops: [{op: add, path: /spec/bits/-1, value: 7}]
    result: {rpm: 900, bits: [3, 6, 7]}
    warning: ["-1"]
  - name: A test compares numbers by value, and a missing key equals null
    ops: [{op: test, path: /spec/rpm, value: 900.0}, {op: test, path: /spec/belt, value: null}]
    unchanged: true
  - name: A test tells a number from a string
    ops: [{op: test, path: /spec/rpm, value: "900"}]
    error: [/spec/rpm]
  - name: Remove needs the key
    ops: [{op: remove, path: /spec/belt}]
    error: [belt]
  - name: Copy needs its source
    ops: [{op: copy, from: /spec/belt, path: /spec/spare}]
    error: [belt]
  - name: Move needs its source
    ops: [{op: move, from: /spec/belt, path: /spec/spare}]
    error: [belt]
  - name: A value cannot move into itself
    ops: [{op: move, from: /spec/bits, path: /spec/bits/0}]
    error: [/spec/bits]
  - name: The end of a list cannot be removed
    ops: [{op: remove, path: /spec/bits/-}]
    error: [/spec/bits]
  - name: The end of a list cannot be replaced
    ops: [{op: replace, path: /spec/bits/-, value: 7}]
    error: [/spec/bits]
  - name: An index past the end is refused
    ops: [{op: add, path: /spec/bits/3, value: 7}]
    error: [/spec/bits]
  - name: An index has no leading zero
    ops: [{op: remove, path: /spec/bits/01}]
    error: ["01"]
  - name: An index has no plus sign
    ops: [{op: remove, path: /spec/bits/+1}]
    error: ["+1"]
  - name: Add needs a value
    ops: [{op: add, path: /spec/belt}]
    error: [value]
  - name: Replace needs a value
    ops: [{op: replace, path: /spec/rpm}]
    error: [value]
  - name: Test needs a value
    ops: [{op: test, path: /spec/belt}]
    error: [value]
  - name: An unknown operation is refused
    ops: [{op: delete, path: /spec/rpm}]
    error: [remove]
  - name: A pointer without its first slash is refused, with the right one
    ops: [{op: remove, path: spec/rpm}]
    error: [/spec/rpm]
  - name: An unknown escape is refused
    ops: [{op: add, path: /spec/a~2b, value: 1}]
    error: [~1]
  - name: Replace at the root swaps the document
    ops: [{op: replace, path: "", value: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {a: 1}}}]
    result: {a: 1}
  - name: Add at the root swaps the document
    base: {a: 0}
    ops: [{op: add, path: "", value: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {a: 1}}}]
    result: {a: 1}
  - name: The result must still be a resource
    ops: [{op: replace, path: "", value: [3]}]
    error: []
  - name: The root cannot be removed
    ops: [{op: remove, path: ""}]
    error: []

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {bits: [{name: gouge}], motor: {volts: 230}}
  entry: {options: {strict: true}}
  cases:
  - name: When strict, add overwrites a map
    ops: [{op: add, path: /spec/motor, value: {amps: 6}}]
    result: {bits: [{name: gouge}], motor: {amps: 6}}
  - name: When strict, a star and brackets are plain keys
    base: {motor: {"*": {}}}
    ops: [{op: add, path: "/spec/motor/*/[a=b]", value: 1}]
    result: {motor: {"*": {"[a=b]": 1}}}
  - name: When strict, replace needs the key
    ops: [{op: replace, path: /spec/belt, value: flat}]
    error: [belt]
  - name: When strict, a missing key is not null
    ops: [{op: test, path: /spec/belt, value: null}]
    error: [belt]
  - name: When strict, -1 is no index
    ops: [{op: remove, path: /spec/bits/-1}]
    error: ["-1"]
  - name: When strict, no list is created
    ops: [{op: add, path: /spec/belts/-, value: flat}]
    error: [belts]
  - name: When strict, no parent is created
    ops: [{op: add, path: /metadata/labels/seen, value: here}]
    error: [labels]
  - name: When strict, a selector is no index
    ops: [{op: remove, path: "/spec/bits/[name=gouge]"}]
    error: ["[name=gouge]"]
  - name: When strict, merge is no operation
    ops: [{op: merge, path: /spec/motor, value: {amps: 6}}]
    error: [merge]
  - name: When strict, optional means nothing
    ops: [{op: remove, path: /spec/belt, optional: true}]
    error: [belt]
  - name: When strict, a pointer ends at a string
    base: {file: "rpm: 900"}
    ops: [{op: replace, path: /spec/file/rpm, value: 60}]
    error: [/spec/file]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {motor: {brake: {form: disc, mm: 90}}}
  cases:
  - name: An add that loses a nested key is refused
    ops: [{op: add, path: /spec/motor, value: {brake: {form: drum}}}]
    error: [mm, "op: merge", "op: replace"]
  - name: An add that loses an item is refused
    base: {bits: [{name: gouge}]}
    ops: [{op: add, path: /spec/bits, value: [{name: skew}]}]
    error: [gouge, "op: merge", "op: replace"]
  - name: An add of a scalar over a map is refused
    ops: [{op: add, path: /spec/motor, value: none}]
    error: [brake, "op: replace"]
  - name: An add that only changes values and adds items is fine
    base: {motor: {volts: 230, gears: [1, 2]}}
    ops: [{op: add, path: /spec/motor, value: {volts: 110, gears: [1, 2, 3]}}]
    result: {motor: {volts: 110, gears: [1, 2, 3]}}
  - name: allowOverwrite lets add replace a map
    entry: {options: {allowOverwrite: true}}
    ops: [{op: add, path: /spec/motor, value: {amps: 6}}]
    result: {motor: {amps: 6}}
  - name: Replace may lose keys
    ops: [{op: replace, path: /spec/motor, value: {amps: 6}}]
    result: {motor: {amps: 6}}
  - name: Add creates a missing or null list for its first item
    base: {belts: null}
    ops: [{op: add, path: /spec/bits/0, value: 3}, {op: add, path: /spec/belts/-, value: flat}]
    result: {bits: [3], belts: [flat]}
  - name: A parent that no schema knows is not created
    ops: [{op: add, path: /spec/guard/mm, value: 3}]
    error: [guard, createParents]
  - name: createParents creates every missing parent, for add and merge
    entry: {options: {createParents: true}}
    base: {}
    ops: [{op: add, path: /spec/guard/pins/-, value: 3}, {op: merge, path: /spec/bed/rail, value: {mm: 9}}]
    result: {guard: {pins: [3]}, bed: {rail: {mm: 9}}}

- resources: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {volumes: [{name: logs}], affinity: null}}]
  cases:
  - name: Add creates the parents that the schema knows, over null too
    ops: [{op: add, path: /metadata/annotations/note, value: a}, {op: add, path: /metadata/labels/rack, value: r1},
      {op: add, path: /spec/affinity/podAffinity, value: {}},
      {op: add, path: /spec/securityContext/sysctls/-, value: {name: a, value: b}}]
    expected:
    - {apiVersion: v1, kind: Pod, metadata: {name: mill, annotations: {note: a}, labels: {rack: r1}},
      spec: {volumes: [{name: logs}], affinity: {podAffinity: {}}, securityContext: {sysctls: [{name: a, value: b}]}}}
  - name: A slash in a label's key is refused, with the right pointer
    ops: [{op: add, path: /metadata/labels/wood.test/rack, value: r1}]
    error: [/metadata/labels/wood.test~1rack]
  - name: A slash in an annotation's key is refused even with createParents
    entry: {options: {createParents: true}}
    ops: [{op: add, path: /metadata/annotations/wood.test/note, value: a}]
    error: [/metadata/annotations/wood.test~1note]
  - name: A slash in a selector's key is refused, with the right pointer
    ops: [{op: add, path: /spec/nodeSelector/wood.test/rack, value: r1}]
    error: [/spec/nodeSelector/wood.test~1rack]
  - name: An add that repeats a key in a keyed list is a warning
    entry: {options: {allowInvalid: true}}
    ops: [{op: add, path: /spec/volumes/-, value: {name: logs, emptyDir: {}}}]
    changed: [Pod/mill]
    warning: [logs]

- frame: {apiVersion: v1, kind: Service, metadata: {name: clock}, spec: {ports: HERE}}
  cases:
  - name: Adding a whole list of different keys is no duplicate
    entry: {options: {allowInvalid: true}}
    base: []
    ops: [{op: add, path: /spec/ports, value: [{port: 1}, {port: 2}]}]
    result: [{port: 1}, {port: 2}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: Adding over a list with no identity names the values that would be lost
    base: {sizes: [3, 6, {mm: 9}]}
    ops: [{op: add, path: /spec/sizes, value: [6, 12, {mm: 10}]}]
    error: ["`3` and `{mm: 9}`"]
  - name: Adding over such a list loses nothing if each item is there again, or has only gained fields
    base: {sizes: [{mm: 9}, 3, 6]}
    ops: [{op: add, path: /spec/sizes, value: [{mm: 9, wet: true}, 6, 3]}]
    result: {sizes: [{mm: 9, wet: true}, 6, 3]}
  - name: What would be lost is named by its way there
    base: {motor: {belt: {form: v}, bits: [{name: a, mm: 1}]}}
    ops: [{op: add, path: /spec/motor, value: {belt: {}, bits: [{name: a}]}}]
    error: ["`belt.form` and `bits[name=a].mm`"]
