- host: kpt-render
  frame: "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: HERE"
  base: {args: [--slow]}
  cases:
  - {name: A path that is gone, ops: "- {op: remove, path: /spec/door}"}
  - {name: A resource that is gone, ops: "$patch: delete", entry: {target: {name: small}}}
  - {name: A flag that each render would append, ops: "- {op: add, path: /spec/args/-, value: --hot}", result: {args: [--slow, --hot]}}
  - name: An index that the next render would remove too
    base: {pots: [{name: jug}, {name: cup}]}
    ops: "- {op: remove, path: /spec/pots/0}"
  - name: An item that the next render would not find
    base: {pots: [{name: jug}]}
    ops: "- op: replace\n  path: /spec/pots/[name=jug]/name\n  value: mug"
    result: {pots: [{name: mug}]}
  - name: Two values that each render would swap
    base: {a: 1, b: 2}
    ops: "- {op: move, from: /spec/a, path: /spec/c}\n- {op: move, from: /spec/b, path: /spec/a}\n- {op: move, from: /spec/c, path: /spec/b}"

- command: [apply, -c, config.yaml]
  resources: "kind: Kiln\npots: [jug]\n"
  cases:
  - name: Copies that double
    spec: "patches:\n- patch: [&twice {op: copy, from: /pots, path: /pots/-}, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice, *twice]"
  - name: Copies that nest
    resources: "kind: Kiln\npots: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]\n"
    ops: "- {op: copy, from: /pots, path: /pots/0/0/0/0/0/-}"
  - name: A checksum that a chart computed before the patch
    resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: kiln}, data: {fuel: wood}}
    - {kind: Deployment, metadata: {name: kiln}, spec: {template: {metadata: {annotations: {checksum/config: abc}}, spec: {containers: [{envFrom: [{configMapRef: {name: kiln}}]}]}}}}
    patch: {kind: ConfigMap, data: {fuel: gas}}
