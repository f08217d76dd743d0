- command: [apply, -c, config.yaml]
  frame: "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: HERE"
  base: {door: {open: false}, pots: [{name: jug, glaze: ash}, {name: cup, glaze: ash}]}
  cases:
  - name: An add over a map
    base: {door: {open: false, seal: {clay: red}}}
    ops: "- op: add\n  path: /spec/door\n  value: {seal: {wet: true}}"
    result: {door: {open: false, seal: {clay: red, wet: true}}}
  - name: Text that repeats a key
    base: {notes: "heat: 900\nfuel: wood\n"}
    ops: "- {op: append, path: /spec/notes, value: 'heat: 1200'}"
  - name: An add over a list
    base: {pots: [jug, cup]}
    ops: "- {op: add, path: /spec/pots, value: [mug]}"
    result: {pots: [jug, cup, mug]}
  - {name: An add of a scalar over a map, base: {door: {open: false}}, ops: "- {op: add, path: /spec/door, value: shut}"}
  - {name: An add of an item over its list, base: {pots: [jug]}, ops: "- {op: add, path: /spec/pots, value: mug}", result: {pots: [jug, mug]}}
  - {name: An add of a list as an item, base: {pots: [jug]}, ops: "- {op: add, path: /spec/pots/-, value: [mug]}", result: {pots: [jug, mug]}}
  - {name: An add at the end of a map, ops: "- {op: add, path: /spec/door/-, value: shut}"}
  - {name: Another tool's selector, base: {pots: [{name: jug}]}, ops: "- op: add\n  path: /spec/pots[name=jug]/size\n  value: 2", result: {pots: [{name: jug, size: 2}]}}
  - {name: A replace of a typo, base: {glaze: ash}, ops: "- {op: replace, path: /spec/galze, value: tin}", result: {glaze: tin}}
  - {name: A substitute on a map, ops: "- {op: substitute, path: /spec/door, find: a, value: b}"}
  - {name: A substitute with no match, ops: "- {op: substitute, path: /spec/pots/0/glaze, find: tin, value: b}"}
  - {name: A substitute with no such group, ops: "- {op: substitute, path: /spec/pots/0/glaze, find: ash, value: $1}"}
  - {name: An append to one line, base: {cones: "6,8"}, ops: "- {op: append, path: /spec/cones, value: 10}", result: {cones: "6,8,10"}}
  - {name: A source that matches nothing, ops: "- {op: copy, source: {name: small}, from: /spec/door, path: /spec/lid}"}
  - {name: A condition with a syntax error, ops: "- {op: remove, path: /spec/door, when: 'self.open = true'}"}
  - {name: An expression that fails, ops: "- {op: add, path: /spec/lid, value: {$expr: object.spec.dor}}"}
  - {name: A member that a strict patch ignores, entry: {options: {strict: true}}, ops: "- {op: remove, path: /spec/door, why: stuck}"}
  - {name: A copy over a map, ops: "- {op: copy, from: /spec/pots/0, path: /spec/door}"}
  - name: An add of a key that the list has
    base: {env: [{name: FUEL, value: wood}, {name: AIR, value: low}]}
    ops: "- {op: add, path: /spec/env/-, value: {name: FUEL, value: gas}}"
    result: {env: [{name: FUEL, value: gas}, {name: AIR, value: low}]}
  - {name: A missing parent, ops: "- {op: add, path: /spec/flue/width, value: 3}"}
  - {name: A misspelt parent, base: {door: {}}, ops: "- {op: add, path: /spec/dor/open, value: true}", result: {door: {open: true}}}
  - {name: A misspelt key, base: {door: 1, heat: 2}, ops: "- {op: remove, path: /spec/doors}"}
  - name: A slash in a key
    base: {labels: {example.com/fuel: wood}}
    ops: "- {op: replace, path: /spec/labels/example.com/fuel, value: gas}"
    result: {labels: {example.com/fuel: gas}}
  - {name: A null in TOML, base: {kiln.toml: "heat = 2\n"}, ops: "- {op: replace, path: /spec/kiln.toml/heat, value: null}"}
  - {name: An index past the end, ops: "- {op: remove, path: /spec/pots/2}"}
  - {name: A name in place of an index, ops: "- {op: remove, path: /spec/pots/jug}"}
  - {name: A selector that fits nothing, ops: "- op: remove\n  path: /spec/pots/[name=mug]"}
  - {name: A selector that fits two, ops: "- op: remove\n  path: /spec/pots/[glaze=ash]"}
  - {name: A value that misses its selector, ops: "- op: merge\n  path: /spec/pots/[name=mug]\n  value: {glaze: tin}"}
  - {name: A path through a boolean, ops: "- {op: remove, path: /spec/door/open/wide}"}
  - {name: A path into a word, ops: "- {op: remove, path: /spec/pots/0/name/first}"}
  - {name: A path into broken YAML, base: {notes: "a: [1"}, ops: "- {op: remove, path: /spec/notes/a}"}
  - {name: A failed test, ops: "- {op: test, path: /spec/pots/0/glaze, value: tin}"}
  - {name: A replace of a missing key, base: {}, ops: "- {op: replace, path: /spec/heat, value: 900}", result: {heat: 900}}
  - {name: A replace of a misspelt key, base: {heat: 600}, ops: "- {op: replace, path: /spec/haet, value: 900}", result: {heat: 600, haet: 900}}
  - {name: A negative index, ops: "- {op: remove, path: /spec/pots/-1}"}
