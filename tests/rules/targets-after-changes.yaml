- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, labels: {grain: open}, annotations: {grain: open}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}
  cases:
  - name: A label that one patch adds selects for the next
    spec:
      patches:
      - {target: {labelSelector: grain=open}, patch: {data: {first: a}}}
      - {target: {name: oak}, patch: {metadata: {labels: {grain: open}}}}
      - {target: {name: oak}, patch: {metadata: {labels: {wood.test/dry: "1"}}}}
      - {target: {labelSelector: "grain=open,wood.test/dry"}, patch: {data: {second: b}}}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, labels: {grain: open}, annotations: {grain: open}}, data: {first: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, labels: {grain: open, wood.test/dry: "1"}}, data: {second: b}}
  - name: An annotation that one patch changes selects by its new value only
    spec: |
      options: {allowNoMatch: true}
      patches:
      - {target: {annotationSelector: grain=open}, patch: {metadata: {annotations: {grain: closed}}}}
      - {target: {annotationSelector: grain=open}, patch: {data: {old: a}}}
      - {target: {annotationSelector: grain=closed}, patch: {data: {new: b}}}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, labels: {grain: open}, annotations: {grain: closed}}, data: {new: b}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}
  - name: A new name selects, as a name and by a pattern
    spec:
      patches:
      - {target: {name: oa.*}, patch: [{op: replace, path: /metadata/name, value: elm}]}
      - {target: {name: elm}, patch: [{op: replace, path: /metadata/name, value: yew}]}
      - {target: {name: yew}, patch: {data: {named: a}}}
      - {target: {name: ye.*}, patch: {data: {matched: b}}}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, labels: {grain: open}, annotations: {grain: open}}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: yew}, data: {named: a, matched: b}}
  - name: A deleted resource matches no later patch
    spec:
      patches:
      - {target: {name: oak}, patch: {$patch: delete}}
      - {target: {name: oak}, patch: {data: {late: a}}}
    error: [oak, allowNoMatch]
  - name: A header with no target deletes only what it names
    patch: {kind: ConfigMap, metadata: {name: ash}, $patch: delete}
    expected: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}]
  - name: A delete with neither header nor target is refused
    patch: {$patch: delete}
    error: [deletes-everything]
  - name: A header that matches nothing is quoted, with the part that differs
    patch: {apiVersion: v1, kind: Secret, metadata: {name: oak}}
    error: ["{apiVersion: v1, kind: Secret, name: oak}", "its kind is `ConfigMap`"]

- cases:
  - name: A header selects by an earlier kind
    resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}]
    spec:
      patches:
      - {target: {name: oak}, patch: [{op: replace, path: /kind, value: Plank}]}
      - {patch: {kind: ConfigMap, metadata: {name: oak, labels: {seen: here}}}}
    expected: [{apiVersion: v1, kind: Plank, metadata: {name: oak, labels: {seen: here}}}]

- resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}, {apiVersion: v1, kind: ConfigMap, metadata: {name: ash}}]
  cases:
  - name: After many patterns with no fixed start or end, one still finds a renamed resource
    spec: |
      patches:
      - {targets: [&k {name: .*k.*}, *k, *k, *k, *k, *k, *k, *k, *k, *k], patch: [{op: replace, path: /metadata/name, value: red-oak-plank-of-two-metres-1}]}
      - {target: {name: .*oak-plank-of-two-metres.*}, patch: {data: {cut: plank}}}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: red-oak-plank-of-two-metres-1}, data: {cut: plank}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash}}
