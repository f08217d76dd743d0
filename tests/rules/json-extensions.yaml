- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
  base: [{name: gouge, mm: 3}, {name: skew, mm: 6}]
  cases:
  - name: A selector finds an item by any field, numbers included
    ops: [{op: replace, path: "/spec/bits/[name=skew]/mm", value: 7}, {op: remove, path: "/spec/bits/[mm=3]"}]
    result: [{name: skew, mm: 7}]
  - name: A selector reads nested fields, through lists too
    base: [{steel: {grade: m2}}, {grips: [{wood: ash}, {wood: oak}]}, {grips: [{wood: elm}]}]
    ops: [{op: remove, path: "/spec/bits/[steel.grade=m2]"}, {op: remove, path: "/spec/bits/[grips.wood=oak]"}]
    result: [{grips: [{wood: elm}]}]
  - name: A selector finds a scalar by its value or its prefix
    base: [--wet, --wetter, --rpm=900]
    ops: [{op: remove, path: "/spec/bits/[=--wet]"}, {op: replace, path: "/spec/bits/[^=--rpm=]", value: --rpm=60}]
    result: [--wetter, --rpm=60]
  - name: A slash in a selector is escaped like any other
    base: [{at: /a/b}, {at: /a}]
    ops: [{op: remove, path: "/spec/bits/[at=~1a~1b]"}]
    result: [{at: /a}]
  - name: A selector works in from
    ops: [{op: move, from: "/spec/bits/[name=skew]", path: /spec/bits/0}]
    result: [{name: skew, mm: 6}, {name: gouge, mm: 3}]
  - name: A selector that fits several items is refused
    base: [{name: gouge, mm: 3}, {name: skew, mm: 3}]
    ops: [{op: remove, path: "/spec/bits/[mm=3]"}]
    error: ["[mm=3]"]
  - name: A selector that fits several items is refused even if optional
    base: [--rpm=60, --rpm=900]
    ops: [{op: remove, path: "/spec/bits/[^=--rpm=]", optional: true}]
    error: ["[^=--rpm=]"]
  - name: A selector that fits nothing is refused
    ops: [{op: add, path: "/spec/bits/[name=awl]/mm", value: 1}]
    error: ["[name=awl]"]
  - name: A star is every item
    ops: [{op: add, path: /spec/bits/*/sharp, value: true}]
    result: [{name: gouge, mm: 3, sharp: true}, {name: skew, mm: 6, sharp: true}]
  - name: A final star removes every item
    ops: [{op: remove, path: /spec/bits/*}]
    result: []
  - name: A star before the last step is every key of a map
    base: {top: {mm: 3}, low: {mm: 6}}
    ops: [{op: replace, path: /spec/bits/*/mm, value: 9}]
    result: {top: {mm: 9}, low: {mm: 9}}
  - name: A star is a plain key in a map that has it
    base: {"*": {mm: 3}, low: {mm: 6}}
    ops: [{op: replace, path: /spec/bits/*/mm, value: 9}]
    result: {"*": {mm: 9}, low: {mm: 6}}
  - name: A final star is a plain key in a map
    base: {low: 6}
    ops: [{op: add, path: /spec/bits/*, value: 9}]
    result: {low: 6, "*": 9}

  - name: Merge keeps the items and keys that it does not name
    ops: [{op: merge, path: /spec/bits, value: [{name: skew, sharp: true}, {name: awl}]}]
    result: [{name: gouge, mm: 3}, {name: skew, mm: 6, sharp: true}, {name: awl}]
  - name: Merge keeps the items of lists further down
    base: {top: [{name: gouge}], mm: 3}
    ops: [{op: merge, path: /spec/bits, value: {top: [{name: skew}]}}]
    result: {top: [{name: gouge}, {name: skew}], mm: 3}
  - name: Merge follows nulls and directives
    ops: [{op: merge, path: /spec/bits, value: [{name: gouge, $patch: delete}, {name: skew, mm: null}]}]
    result: [{name: skew}]
  - name: Merge sets a missing key
    base: {}
    ops: [{op: merge, path: /spec/bits/top, value: {mm: 3}}]
    result: {top: {mm: 3}}
  - name: Merge at a selector edits the item, or appends it
    ops: [{op: merge, path: "/spec/bits/[name=gouge]", value: {mm: 4}},
      {op: merge, path: "/spec/bits/[name=awl]", value: {name: awl, mm: 1}}]
    result: [{name: gouge, mm: 4}, {name: skew, mm: 6}, {name: awl, mm: 1}]
  - name: Merge at a prefix sets or adds a flag
    base: [--rpm=900, --wet]
    ops: [{op: merge, path: "/spec/bits/[^=--rpm=]", value: --rpm=60},
      {op: merge, path: "/spec/bits/[^=--mm=]", value: --mm=3}]
    result: [--rpm=60, --wet, --mm=3]
  - name: Merge does not append a value that the selector would not find
    ops: [{op: merge, path: "/spec/bits/[name=awl]", value: {mm: 1}}]
    error: ["[name=awl]"]

  - name: Optional does nothing where the path is missing
    ops: [{op: remove, path: /spec/belt, optional: true}, {op: remove, path: "/spec/bits/[name=awl]", optional: true},
      {op: replace, path: /spec/belt, value: flat, optional: true}, {op: remove, path: /spec/bits/5, optional: true},
      {op: move, from: /spec/belt, path: /spec/spare, optional: true}]
    unchanged: true
  - name: Optional creates no parent
    entry: {options: {createParents: true}}
    ops: [{op: add, path: /metadata/labels/seen, value: here, optional: true},
      {op: add, path: /spec/belts/-, value: flat, optional: true},
      {op: merge, path: /spec/bed/rail, value: {mm: 9}, optional: true}]
    unchanged: true
  - name: Optional under a star skips only the items that lack the path
    base: [{name: awl}, {name: skew, mm: 6}]
    ops: [{op: remove, path: /spec/bits/*/mm, optional: true}]
    result: [{name: awl}, {name: skew}]
  - name: ifAbsent keeps an existing value
    base: [{name: awl}, {name: skew, mm: 6}]
    ops: [{op: add, path: /spec/bits/*/mm, value: 1, ifAbsent: true}]
    result: [{name: awl, mm: 1}, {name: skew, mm: 6}]
  - name: ifAbsent keeps an existing map without a refusal
    ops: [{op: add, path: /spec, value: {rpm: 60}, ifAbsent: true}]
    unchanged: true
  - name: ifAbsent in a merge keeps each existing value
    ops: [{op: merge, path: /spec/bits, value: [{name: skew, mm: 1, sharp: true}], ifAbsent: true}]
    result: [{name: gouge, mm: 3}, {name: skew, mm: 6, sharp: true}]
  - name: Add inserts before the selected item
    ops: [{op: add, path: "/spec/bits/[name=skew]", value: {name: awl}}]
    result: [{name: gouge, mm: 3}, {name: awl}, {name: skew, mm: 6}]
  - name: after inserts behind a selected or numbered item
    base: [a, b]
    ops: [{op: add, path: "/spec/bits/[=b]", value: d, after: true}, {op: add, path: /spec/bits/0, value: c, after: true}]
    result: [a, c, b, d]

- resources:
  - {apiVersion: wood.test/v1, kind: Log, metadata: {name: oak}, spec: {dry: true}}
  - {apiVersion: wood.test/v1, kind: Log, metadata: {name: ash}, spec: {dry: false}}
  - {apiVersion: wood.test/v1, kind: Log, metadata: {name: elm}, spec: {}}
  cases:
  - name: A failed optional test leaves that resource unpatched by the whole patch
    ops: [{op: add, path: /spec/cut, value: 1}, {op: test, path: /spec/dry, value: true, optional: true},
      {op: add, path: /spec/oiled, value: 1}]
    changed: [Log/oak]
  - name: A failed optional test leaves other patches alone
    spec: |
      patches:
      - {target: {name: ash}, patch: {spec: {cut: 1}}}
      - patch: [{op: test, path: /spec/dry, value: true, optional: true}]
      - {target: {name: elm}, patch: {spec: {cut: 1}}}
    changed: [Log/ash, Log/elm]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: An optional move with nowhere to go leaves the value in its place
    base: {bits: [a, b, c]}
    ops: [{op: move, from: "/spec/bits/[=b]", path: /spec/drawer/top/bit, optional: true}]
    unchanged: true
  - name: A move with nowhere to go is one error, since the value stays for later patches
    base: {belt: long}
    spec:
      patches:
      - patch: [{op: move, from: /spec/belt, path: /spec/drawer/belt}]
      - patch: [{op: test, path: /spec/belt, value: long}]
    error: [missing-parent]
    messages: 1
  - name: A move with nowhere to go leaves an item at its position, however it was named
    base: {racks: [{name: top, bits: [a, b, c]}], notes: "l: [a, b]"}
    spec:
      patches:
      - patch: [{op: move, from: "/spec/racks/[bits=a]/bits/[=a]", path: /spec/drawer/bit, after: true}]
      - patch: [{op: move, from: /spec/notes/l/0, path: /spec/drawer/bit}]
      - patch: [{op: test, path: /spec/racks/0/bits, value: [a, b, c]}, {op: test, path: /spec/notes/l, value: [a, b]}]
    error: [missing-parent]
    messages: 2
  - name: An optional test that fails undoes the documents before it
    base: {belt: long}
    entry: {target: {kind: Lathe}}
    ops: "spec: {belt: short}\n---\n- {op: test, path: /spec/belt, value: long, optional: true}"
    unchanged: true
  - name: A missing list before a wildcard calls for optional, and not for createParents
    base: {belt: long}
    ops: [{op: merge, path: /spec/bits/*, value: {sharp: true}}]
    error: [missing-path, "optional: true"]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, env: HERE}]}}
  cases:
  - name: A merge with ifAbsent deletes nothing
    base: [{name: A}]
    ops: [{op: merge, path: /spec/containers/0/env, value: [{name: A, $patch: delete}], ifAbsent: true}]
    unchanged: true
  - name: A merge with ifAbsent adds a map that says replace
    base: [{name: A}]
    ops: [{op: merge, path: /spec/containers/0, value: {resources: {$patch: replace, limits: {cpu: 1}}}, ifAbsent: true}]
    expected: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, env: [{name: A}], resources: {limits: {cpu: 1}}}]}}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A merge with ifAbsent removes no key
    base: {motor: {volts: 230}}
    ops: [{op: merge, path: /spec/motor, value: {volts: null}, ifAbsent: true}]
    unchanged: true
  - name: With ifAbsent, an inner list with no key is kept unless it is empty
    base: {full: [a], empty: []}
    ops: [{op: merge, path: /spec, value: {full: [b], empty: [b]}, ifAbsent: true}]
    result: {full: [a], empty: [b]}

# Where one of an operation's conditions decides alone.
- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {bits: [{name: gouge, mm: 3}, {name: skew, mm: 3}]}
  cases:
  - name: A copy cannot read every item
    ops: [{op: copy, from: /spec/bits/*, path: /spec/spare}]
    error: [bad-operation]
  - name: With all a copy still reads only one item
    ops: [{op: copy, from: "/spec/bits/[mm=3]", path: /spec/spare, all: true}]
    error: ["[mm=3][name=gouge]"]
  - name: With all an item is still inserted beside only one
    ops: [{op: add, path: "/spec/bits/[mm=3]", value: {name: awl}, all: true}]
    error: ["[mm=3][name=gouge]"]
  - name: IfAbsent leaves out an item whose name is there
    ops: [{op: add, path: /spec/bits/-, value: {name: skew, mm: 9}, ifAbsent: true}]
    unchanged: true
  - name: Without ifAbsent an equal item is added again
    base: {bits: [awl]}
    ops: [{op: add, path: /spec/bits/-, value: awl}]
    result: {bits: [awl, awl]}
  - name: A merge at the end of a list leaves out an equal item
    base: {bits: [awl]}
    ops: [{op: merge, path: /spec/bits/-, value: awl}]
    unchanged: true
  - name: A merge by a selector starts a missing list
    ops: [{op: merge, path: "/spec/rests/[name=long]", value: {name: long}}]
    result: {bits: [{name: gouge, mm: 3}, {name: skew, mm: 3}], rests: [{name: long}]}
  - name: An add with ifAbsent by a selector starts a missing list
    ops: [{op: add, path: "/spec/rests/[name=long]", value: {name: long}, ifAbsent: true}]
    result: {bits: [{name: gouge, mm: 3}, {name: skew, mm: 3}], rests: [{name: long}]}
  - name: A merge of null with ifAbsent removes nothing
    ops: [{op: merge, path: /spec/bits, value: null, ifAbsent: true}]
    unchanged: true
  - name: A merge of null removes the value
    ops: [{op: merge, path: /spec/bits/0/mm, value: null}]
    result: {bits: [{name: gouge}, {name: skew, mm: 3}]}
  - name: A test for a plain yes passes on that word
    base: {wet: "yes"}
    ops: [{op: test, path: /spec/wet, value: yes}]
    unchanged: true
  - name: A test for a plain yes fails on another word
    base: {wet: "no"}
    ops: [{op: test, path: /spec/wet, value: yes}]
    error: [test-failed]
  - name: A merge replaces one line that is YAML by chance
    base: {note: "todo: oil"}
    ops: [{op: merge, path: /spec/note, value: done}]
    result: {note: done}
  - name: A merge of a word does not replace one line of JSON
    base: {note: '{"todo": "oil"}'}
    ops: [{op: merge, path: /spec/note, value: done}]
    error: [not-a-document]
  - name: A merge replaces an item of one line that has a colon
    base: {notes: ["todo: oil"]}
    ops: [{op: merge, path: /spec/notes/0, value: "done: sand"}]
    result: {notes: ["done: sand"]}
  - name: A merge with ifAbsent keeps lines that are no document
    base: {script: "saw\nsand\n"}
    ops: [{op: merge, path: /spec/script, value: oil, ifAbsent: true}]
    unchanged: true
  - name: A merge with ifAbsent adds only the bare keys that INI lacks
    base: {my.cnf: "[saw]\nwet = 1\n"}
    ops: [{op: merge, path: /spec/my.cnf, value: "[saw]\nwet\nfast\n", ifAbsent: true}]
    result: {my.cnf: "[saw]\nwet = 1\nfast\n"}
  - name: A bare key in merged INI takes the place of its value
    base: {my.cnf: "[saw]\nwet = 1\n"}
    ops: [{op: merge, path: /spec/my.cnf, value: "[saw]\nwet\n"}]
    result: {my.cnf: "[saw]\nwet\n"}
  - name: The group after the last does not exist
    base: {note: oak}
    ops: [{op: substitute, path: /spec/note, find: (o)ak, value: $2}]
    error: [bad-operation]
  - name: A flag that is off may stand on any operation
    ops: [{op: remove, path: /spec/bits/0, after: false}]
    result: {bits: [{name: skew, mm: 3}]}
  - name: Optional does not excuse a malformed index after a wildcard
    base: {racks: [[a], [b]]}
    ops: [{op: remove, path: /spec/racks/*/01, optional: true}]
    error: [bad-index]
  - name: Optional passes over a string that is no YAML after a wildcard
    base: {files: {a: "a: [\nb\n", b: "a: 1\nb: 2\n"}}
    ops: [{op: remove, path: /spec/files/*/a, optional: true}]
    result: {files: {a: "a: [\nb\n", b: "b: 2\n"}}
  - name: A merge of empty text keeps a file
    base: {app.yaml: "a: 1\nb: 2\n"}
    ops: [{op: merge, path: /spec/app.yaml, value: ""}]
    unchanged: true
  - name: A merge of the same lines changes nothing though they are no document
    base: {script: "saw\nsand\n"}
    ops: [{op: merge, path: /spec/script, value: "saw\nsand\n"}]
    unchanged: true
  - name: An optional test after a wildcard fails where one item lacks the path
    base: {bits: [{steel: [m2]}, {steel: []}]}
    ops: [{op: test, path: /spec/bits/*/steel/0, value: m2, optional: true}, {op: remove, path: /spec/bits}]
    unchanged: true
  - name: A separator is text
    base: {note: "1"}
    ops: [{op: append, path: /spec/note, value: "2", separator: [a]}]
    error: [bad-operation]
  - name: Delete is spelt remove
    ops: [{op: delete, path: /spec/bits}]
    error: ["write `op: remove`"]
  - name: A group that does not exist is refused even where the path is missing
    ops: [{op: substitute, path: /spec/note, find: oak, value: $1, optional: true}]
    error: [bad-operation]
  - name: A key with a domain in a map like labels needs its slash escaped
    base: {podLabels: {app: a}}
    ops: [{op: add, path: /spec/podLabels/wood.test/saw, value: a}]
    error: [/spec/podLabels/wood.test~1saw]
  - name: A value with nothing after it does not replace a list
    ops: |
      - op: replace
        path: /spec/bits
        value:
    error: [/spec/bits]
  - name: After a test has failed the next operations report nothing
    ops: [{op: test, path: /spec/bits/0/mm, value: 9}, {op: remove, path: /spec/rests}]
    error: [test-failed]
    messages: 1
  - name: A flag that is on may not stand on an operation that ignores it
    ops: [{op: remove, path: /spec/bits/0, after: true}]
    error: [bad-operation]
