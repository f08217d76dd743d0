# A list of more than 32 items is indexed from its fifth search on.
- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
  base: [0x50, "0644", "True", no, a, b, c, d, e, f, g, h, i, j, k, l, m, o, p, q, r, s, t, u, v, w, x, z, A, B, C, D, E, F, G, H]
  cases:
  - name: An index finds a key by its text or by its value, as a scan does
    ops: [{op: merge, path: /spec, value: {$deleteFromPrimitiveList/bits: [a, b, c, d, e, f, "0x50", 0644, True, false]}}]
    result: [g, h, i, j, k, l, m, o, p, q, r, s, t, u, v, w, x, z, A, B, C, D, E, F, G, H]
  - name: A selector that fits nothing names the first items and counts the rest
    ops: [{op: remove, path: "/spec/bits/[=skew]"}]
    error: ["0x50", 28 more]
