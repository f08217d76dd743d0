- command: [apply, -c, config.yaml]
  frame: "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: HERE"
  base: {shelves: [{name: top, pots: 4, glaze: ash}, {name: low, pots: 9}]}
  cases:
  - name: A list that would lose an item and a key
    ops: "spec:\n  shelves:\n  - name: top\n    pots: 5 # one more"
    result: {shelves: [{name: top, pots: 5, glaze: ash}, {name: low, pots: 9}]}
  - name: The same in a long patch
    ops: "spec:\n  shelves:\n  - name: top\n    pots: 5\n  notes: |-\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a\n    a"
    result: {shelves: [{name: top, pots: 5, glaze: ash}, {name: low, pots: 9}], notes: "a\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na"}
  - name: A map for a list
    ops: "spec:\n  shelves:\n    name: top\n    pots: 5"
    result: {shelves: [{name: top, pots: 5, glaze: ash}, {name: low, pots: 9}]}
  - {name: A scalar for a map, patch: hot}
  - {name: A list for a map, patch: [hot]}
  - {name: A map for a string, base: {notes: "a: 1"}, patch: {notes: {a: 2}}}
  - {name: A delete in a list with no identity, base: {cones: [{size: 6}]}, patch: {cones: [{size: 6, $patch: delete}]}}
  - name: An item that fits two
    base: {shelves: [{name: top, kind: Stone}, {name: top, kind: Steel}]}
    patch: {shelves: [{name: top, pots: 5}, {$patch: merge}]}
  - {name: A new host for the only rule, base: {rules: [{host: a.test, paths: [/]}]}, patch: {rules: [{host: b.test}]}}
  - {name: A command line that would lose a flag, base: {args: [--heat=600, --slow]}, ops: "spec:\n  args: [--heat=900]", result: {args: [--heat=900, --slow]}}
  - {name: Text that would lose its lines, base: {notes: "dry it\nfire it\n"}, ops: "spec:\n  notes: glaze it"}
  - {name: A document that would lose a key, base: {notes: "a: 1\nb: 1\n"}, ops: "spec:\n  notes: |\n    a: 2\n", result: {notes: "a: 2\nb: 1\n"}}
  - {name: A blank key, ops: "spec:\n  shelves:\n  # - name: top"}
  - {name: A null for a typo, patch: {shelfes: null}}
  - {name: An empty map, base: {door: {open: false}}, patch: {door: {}}}
  - {name: A null that removes nothing, patch: {door: null}}
  - name: An error inside a value that is text
    base: {notes: "a: {b: 1}\n"}
    ops: "- op: merge\n  path: /spec/notes\n  value: |\n    c: 1\n    d: 1\n    a: 2"

- command: [apply, -c, config.yaml]
  frame: "apiVersion: v1\nkind: Pod\nmetadata: {name: kiln}\nspec: HERE"
  base: {containers: [{name: fire, image: wood}, {name: fan, image: air}]}
  cases:
  - name: A list that would lose an item with no identity
    base: {tolerations: [{key: heat}, {key: smoke}]}
    ops: "spec:\n  tolerations:\n  - key: soot"
    result: {tolerations: [{key: heat}, {key: smoke}, {key: soot}]}
  - {name: An item without its key, patch: {containers: [{image: gas}]}}
  - {name: An item of the resource without its key, base: {containers: [{image: wood}]}, patch: {containers: [{name: fan, image: air}]}}
  - {name: A key twice in the resource, base: {volumes: [{name: ash}, {name: ash}]}, patch: {volumes: [{name: ash, emptyDir: {}}]}}
  - {name: A key twice in the patch, patch: {containers: [{name: fire, image: gas}, {name: fire, image: coal}]}}
  - name: A misspelt container
    ops: "spec:\n  containers:\n  - name: fier\n    tty: true"
    result: {containers: [{name: fire, image: wood, tty: true}, {name: fan, image: air}]}
  - name: A new version of an image under a wrong name
    ops: "spec:\n  containers:\n  - name: kiln\n    image: wood:2"
    result: {containers: [{name: fire, image: "wood:2"}, {name: fan, image: air}]}
  - {name: Nothing to delete, patch: {containers: [{name: flue, $patch: delete}]}}
  - {name: An empty list, entry: {options: {allowInvalid: true}}, ops: "spec:\n  containers: []"}
  - {name: Another order, patch: {containers: [{name: fan}, {name: fire}]}}
  - {name: An order without an item, patch: {$setElementOrder/containers: [{name: fire}], containers: [{name: fan}]}}
  - name: Variables in a circle
    patch: {containers: [{name: fire, env: [{name: A, value: $(B)}, {name: B, value: $(A)}]}]}

- resources: [{apiVersion: v1, kind: Pod, metadata: {name: kiln}}]
  host: kpt-eval
  cases:
  - {name: An annotation of kpt, patch: {metadata: {annotations: {internal.config.kubernetes.io/path: other.yaml}}}}

- command: [apply, -c, config.yaml]
  resources: [{apiVersion: v1, kind: Secret, metadata: {name: kiln}, stringData: {pin: clay}}]
  cases:
  - {name: A change that stringData hides, patch: {data: {pin: YXNo}}}
