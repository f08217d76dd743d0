# A list of more than 32 items is indexed from its fifth search on.
- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
  base: [0x50, "000644", "True", no, a, b, c, d, e, f, g, h, i, j, k, l, m, o, p, q, r, s, t, u, v, w, x, z, A, B, C, D, E, F, G, H]
  cases:
  - name: An index finds a key by its text or by its value, as a scan does
    ops: [{op: merge, path: /spec, value: {$deleteFromPrimitiveList/bits: [a, b, c, d, e, f, "0x50", 000644, True, false]}}]
    result: [g, h, i, j, k, l, m, o, p, q, r, s, t, u, v, w, x, z, A, B, C, D, E, F, G, H]
  - name: A selector that fits nothing names the first items and counts the rest
    ops: [{op: remove, path: "/spec/bits/[=skew]"}]
    error: ["0x50", 28 more]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A selector that fits nothing names only what has its field, however far down
    base: {rules: [{record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r},
      {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r},
      {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r},
      {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {record: r}, {alert: Down}]}
    ops: [{op: remove, path: "/spec/rules/[alert=Dwn]"}]
    error: ["the list has `Down`\n"]
  - name: Among many items of one identity, the one with the same keys is the counterpart
    base: {rules: [{alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1},
      {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1},
      {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1},
      {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1},
      {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1},
      {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1}, {alert: A, e: 1, for: 1m}]}
    patch: {rules: [{alert: A, e: 2, for: 2m}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}]}
    result: {rules: [{alert: A, e: 2, for: 2m}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2},
      {alert: A, e: 2}, {alert: A, e: 2}, {alert: A, e: 2}]}
  - name: The last item of a long list counts for its shape too
    base: {env: [{name: A0}, {name: A1}, {name: A2}, {name: A3}, {name: A4}, {name: A5}, {name: A6}, {name: A7}, {name: A8},
      {name: A9}, {name: A10}, {name: A11}, {name: A12}, {name: A13}, {name: A14}, {name: A15}, {name: A16}, {name: A17},
      {name: A18}, {name: A19}, {name: A20}, {name: A21}, {name: A22}, {name: A23}, {name: A24}, {name: A25}, {name: A26},
      {name: A27}, {name: A28}, {name: A29}, {name: A30}, {name: A31}, {name: A32}, {name: Z, secret: s}]}
    ops: [{op: add, path: /spec/env/0/value, value: on}]
    error: [ambiguous-boolean]
  - name: Each key of a list has an index of its own
    base: {bits: [{a: 0, b: 40}, {a: 1, b: 39}, {a: 2, b: 38}, {a: 3, b: 37}, {a: 4, b: 36}, {a: 5, b: 35}, {a: 6, b: 34},
      {a: 7, b: 33}, {a: 8, b: 32}, {a: 9, b: 31}, {a: 10, b: 30}, {a: 11, b: 29}, {a: 12, b: 28}, {a: 13, b: 27},
      {a: 14, b: 26}, {a: 15, b: 25}, {a: 16, b: 24}, {a: 17, b: 23}, {a: 18, b: 22}, {a: 19, b: 21}, {a: 20, b: 20},
      {a: 21, b: 19}, {a: 22, b: 18}, {a: 23, b: 17}, {a: 24, b: 16}, {a: 25, b: 15}, {a: 26, b: 14}, {a: 27, b: 13},
      {a: 28, b: 12}, {a: 29, b: 11}, {a: 30, b: 10}, {a: 31, b: 9}, {a: 32, b: 8}]}
    spec:
      patches:
      - {mergeKeys: [{path: /spec/bits, keys: [a]}], patch: {spec: {bits: [{a: 0}, {a: 1}, {a: 2}, {a: 3}, {a: 4}, {a: 5}]}}}
      - {mergeKeys: [{path: /spec/bits, keys: [b]}], patch: {spec: {bits: [{b: 30}]}}}
    unchanged: true
  - name: Of two equal items, a patch that restates them means the earlier, however late it came
    base: {bits: [{name: b0}, {name: b1}, {name: b2}, {name: b3}, {name: b4}, {name: b5}, {name: b6}, {name: b7}, {name: b8},
      {name: b9}, {name: b10}, {name: b11}, {name: b12}, {name: b13}, {name: b14}, {name: b15}, {name: b16}, {name: b17},
      {name: b18}, {name: b19}, {name: b20}, {name: b21}, {name: b22}, {name: b23}, {name: b24}, {name: b25}, {name: b26},
      {name: b27}, {name: b28}, {name: b29}, {name: b30}, {name: b31}, {name: b32}, {name: a}]}
    ops: [{op: add, path: /spec/bits/0, value: {name: a}},
      {op: merge, path: /spec/bits, value: [{name: a}, {name: a}, {name: a}, {name: a}, {name: a}]},
      {op: merge, path: /spec/bits, value: [{name: a}, {name: b0}]},
      {op: test, path: /spec/bits/1/name, value: b0}]
    changed: [Lathe/mill]
