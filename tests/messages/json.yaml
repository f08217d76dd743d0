- command: [apply, -c, config.yaml]
  frame: "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: HERE"
  base: {door: {open: false}, pots: [{name: jug, glaze: ash}, {name: cup, glaze: ash}]}
  cases:
  - name: An add over a map
    base: {door: {open: false, seal: {clay: red}}}
    ops: "- op: add\n  path: /spec/door\n  value: {seal: {wet: true}}"
    result: {door: {open: false, seal: {clay: red, wet: true}}}
  - name: An add over a list
    base: {pots: [jug, cup]}
    ops: "- {op: add, path: /spec/pots, value: [mug]}"
    result: {pots: [jug, cup, mug]}
  - {name: An add of a scalar over a map, base: {door: {open: false}}, ops: "- {op: add, path: /spec/door, value: shut}", result: {door: shut}}
  - {name: A copy over a map, ops: "- {op: copy, from: /spec/pots/0, path: /spec/door}"}
  - name: An add of a key that the list has
    base: {env: [{name: FUEL, value: wood}, {name: AIR, value: low}]}
    ops: "- {op: add, path: /spec/env/-, value: {name: FUEL, value: gas}}"
    result: {env: [{name: FUEL, value: gas}, {name: AIR, value: low}]}
  - {name: A missing parent, ops: "- {op: add, path: /spec/flue/width, value: 3}"}
  - {name: A misspelt parent, base: {door: {}}, ops: "- {op: add, path: /spec/dor/open, value: true}", result: {door: {open: true}}}
  - {name: A misspelt key, base: {door: 1, heat: 2}, ops: "- {op: remove, path: /spec/doors}", result: {heat: 2}}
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
  - {name: A replace of a misspelt key, base: {heat: 600}, ops: "- {op: replace, path: /spec/haet, value: 900}", result: {heat: 900}}
  - {name: A negative index, ops: "- {op: remove, path: /spec/pots/-1}"}
