- command: [apply, -c, config.yaml]
  frame: "kind: Kiln\nspec: HERE"
  base: {heat: 600, pots: [jug, cup]}
  cases:
  - {name: A file name under `patch`, ops: heat.yaml}
  - {name: A list for a merge patch, ops: "- heat", entry: {type: merge}}
  - name: An operation without its dash
    ops: "op: remove\npath: /spec/pots"
    result: {heat: 600}
  - {name: A repeated key, ops: "spec:\n  heat: 900\nspec:\n  hours: 2"}
  - {name: An unknown directive, patch: {pots: [{$patch: remove}]}, result: {heat: 600}}
  - {name: "`append` in a map", patch: {$patch: append}}
  - {name: Two directives for one list, patch: {pots: [{$patch: merge}, {$patch: replace}]}}
  - {name: A delete with a dash too many, patch: {pots: [{name: jug}, {$patch: delete}]}}
  - {name: Deleting the pod template, ops: "$patch: delete", entry: {at: podTemplate}}
  - {name: A directive without its list, patch: {$deleteFromPrimitiveList/pots: jug}, result: {heat: 600, pots: [cup]}}
  - {name: A key that is set and not retained, patch: {$retainKeys: [heat], hours: 2}, result: {heat: 600, hours: 2}}
  - {name: An operation that is no map, ops: "- remove /spec/heat"}
  - {name: A misspelt op, ops: "- {op: replce, path: /spec/heat, value: 9}", base: {heat: 600}, result: {heat: 9}}
  - {name: An unknown op, ops: "- {op: set, path: /spec/heat, value: 900}"}
  - {name: No value, ops: "- {op: add, path: /spec/heat}"}
  - {name: No from, ops: "- {op: move, path: /spec/heat}"}
  - name: A misspelt member
    ops: "- op: remove\n  path: /spec/pots\n- op: add\n  path: /spec/heat\n  valeu: 900"
    result: {heat: 900}
  - {name: A member of the wrong type, ops: "- {op: remove, path: [spec, heat]}"}
  - {name: A merge in strict mode, ops: "- {op: merge, path: /spec, value: {}}", entry: {options: {strict: true}}}
  - {name: A flag on the wrong op, ops: "- {op: replace, path: /spec/heat, value: 9, after: true}", base: {heat: 600}, result: {heat: 9}}
  - {name: A move into itself, ops: "- {op: move, from: /spec, path: /spec/old}"}
  - {name: Removing the root, ops: '- {op: remove, path: ""}'}
  - {name: Inserting at every item, ops: "- {op: add, path: /spec/pots/*, value: mug}"}
  - {name: A path with dots, ops: "- {op: add, path: spec.heat, value: 9}", base: {}, result: {heat: 9}}
  - name: A path without its slash, in JSON
    ops: |
      [
        {"op": "replace", "path": "/spec/heat", "value": 900},
        {"op": "replace", "path": "spec/pots", "value": []}
      ]
    result: {heat: 900, pots: []}
  - {name: A bare tilde, base: {~old: 1}, ops: "- {op: replace, path: /spec/~old, value: 2}", result: {~old: 2}}
  - name: Too many steps
    ops: "- op: remove\n  path: ////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////"
  - {name: A part of the value that is not indented, ops: "- op: add\n  path: /spec/door\n  value:\n  open: true"}
  - {name: A header at the pod template, patch: {}, entry: {at: podTemplate, options: {allowNoMatch: true}}}
  - {name: Deleting everything, ops: "$patch: delete"}
