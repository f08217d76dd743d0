- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
  base: [{name: gouge, steel: {grade: m2, coat: tin}}, {name: skew}]
  cases:
  - name: Losing an item with an identity is refused
    patch: [{name: gouge, steel: {grade: m2, coat: tin}}]
    error: [skew, "$patch: merge", "$patch: replace"]
  - name: Losing a nested key is refused
    patch: [{name: gouge, steel: {grade: m4}}, {name: skew}]
    error: [coat, "$patch: merge", "$patch: replace"]
  - name: Losing an item of an inner list with an identity is refused
    base: [{name: gouge, grips: [{name: ash}, {name: walnut}]}]
    patch: [{name: gouge, grips: [{name: ash}]}]
    error: [walnut]
  - name: One item with an identity is enough for the refusal
    base: [{mm: 3}, {name: skew}]
    patch: [{mm: 3}, {mm: 6}]
    error: [skew]
  - name: Changed values, new items and a new order lose nothing
    patch: [{name: parting}, {name: skew}, {name: gouge, steel: {grade: m4, coat: none}}]
    result: [{name: parting}, {name: skew}, {name: gouge, steel: {grade: m4, coat: none}}]
  - name: An inner list with no identity is one value
    base: [{name: gouge, sizes: [3, 6, 9]}]
    patch: [{name: gouge, sizes: [3]}]
    result: [{name: gouge, sizes: [3]}]
  - name: Saying replace settles it
    patch: [{name: parting}, {$patch: replace}]
    result: [{name: parting}]
  - name: allowOverwrite turns the refusal off
    entry: {options: {allowOverwrite: true}}
    base: [{name: skew}]
    patch: [{name: parting}]
    result: [{name: parting}]
  - name: An empty list empties the list
    patch: []
    result: []
  - name: Fewer maps with no identity is a warning
    base: [{mm: 3}, {mm: 6}]
    patch: [{mm: 9}]
    result: [{mm: 9}]
    warning: [bits, "$patch: merge", "$patch: replace"]
  - name: Maps with fewer fields is a warning
    base: [{mm: 3, form: v}]
    patch: [{mm: 9}]
    result: [{mm: 9}]
    warning: [bits, "$patch: merge"]
  - name: Fewer scalars is no warning
    base: [3, 6]
    patch: [9]
    result: [9]
  - name: A null inside a replacing list is kept
    base: [{mm: 3}]
    patch: [{mm: 9, form: null}]
    result: [{mm: 9, form: null}]

- cases:
  - name: An empty list empties a keyed list in a custom kind
    frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {env: HERE}}
    base: [{name: TZ, value: UTC}]
    patch: []
    result: []
  - name: Args are replaced, or emptied
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
    base: {name: saw, command: [cut], args: [--wet, --slow]}
    patch: {name: saw, command: [], args: [--dry]}
    result: {name: saw, command: [], args: [--dry]}
  - name: Tolerations of a built-in kind are replaced, with a warning if fewer are left
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {tolerations: HERE}}
    base: [{key: dust}, {key: heat}]
    patch: [{key: damp}]
    result: [{key: damp}]
    warning: [tolerations, "$patch: merge"]
  - name: A ServiceAccount's imagePullSecrets are replaced, whatever their shape
    frame: {apiVersion: v1, kind: ServiceAccount, metadata: {name: mill}, imagePullSecrets: HERE}
    base: [{name: old}]
    patch: [{name: new}]
    result: [{name: new}]
  - name: RBAC rules are replaced
    frame: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: mill}, rules: HERE}
    base: [{resources: [pods], verbs: [get, delete]}]
    patch: [{resources: [pods], verbs: [get]}]
    result: [{resources: [pods], verbs: [get]}]
  - name: RBAC subjects are replaced
    frame: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: mill}, subjects: HERE}
    base: [{kind: Group, name: turners}]
    patch: [{kind: Group, name: joiners}]
    result: [{kind: Group, name: joiners}]

- frame: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: store}, spec: {volumeClaimTemplates: HERE}}
  base: [{metadata: {name: logs}, spec: {storageClassName: slow, volumeMode: Block}}]
  cases:
  - name: Losing part of a claim template is refused
    patch: [{metadata: {name: logs}, spec: {storageClassName: fast}}]
    error: [volumeMode, "$patch: merge", "$patch: replace"]
  - name: Claim templates merge when asked
    patch: [{metadata: {name: logs}, spec: {storageClassName: fast}}, {$patch: merge}]
    result: [{metadata: {name: logs}, spec: {storageClassName: fast, volumeMode: Block}}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: Items with no identity beside others pair up in order
    base: {bits: [{name: a}, {mm: 1}]}
    patch: {bits: [{name: b}, {name: a}, {mm: 2}]}
    result: {bits: [{name: b}, {name: a}, {mm: 2}]}
  - name: An item with no identity does not stand in for one that has it
    base: {bits: [{name: a}]}
    patch: {bits: [{mm: 2}]}
    error: ["lose `[name=a]`\n"]
  - name: Fewer fields deep inside an item count as fewer fields
    base: {cuts: [{at: {mm: 1, wet: true}}]}
    patch: {cuts: [{at: {mm: 1}}]}
    result: {cuts: [{at: {mm: 1}}]}
    warning: [list-shrinks]
  - name: A null that joins a list is the counterpart of no item
    base: {bits: [{name: a, size: 1}]}
    patch: {bits: [{name: a, size: 1}, null]}
    result: {bits: [{name: a, size: 1}, null]}
