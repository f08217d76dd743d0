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
  - name: An inner list that would lose items is refused
    base: [{name: gouge, sizes: [3, 6, 9]}]
    patch: [{name: gouge, sizes: [3]}]
    error: ["`[name=gouge].sizes: 6`"]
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
  - name: Other maps with no identity are refused
    base: [{mm: 3}, {mm: 6}]
    patch: [{mm: 9}]
    error: ["`{mm: 3}` and `{mm: 6}`", "$patch: merge", "$patch: replace"]
  - name: A map with fewer fields is refused
    base: [{mm: 3, form: v}]
    patch: [{mm: 9}]
    error: [bits, "form: v", "$patch: merge"]
  - name: Other scalars are refused
    base: [3, 6]
    patch: [9]
    error: ["`3` and `6`"]
  - name: A null inside a replacing list is kept
    base: [{mm: 3}]
    patch: [{mm: 3, form: null}]
    result: [{mm: 3, form: null}]

- cases:
  - name: An empty list empties a keyed list in a custom kind
    frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {env: HERE}}
    base: [{name: TZ, value: UTC}]
    patch: []
    result: []
  - name: A list with no key is emptied by `[]`, and replaced on request
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
    base: {name: saw, command: [cut], args: [--wet, --slow]}
    patch: {name: saw, command: [], args: [--dry, {$patch: replace}]}
    result: {name: saw, command: [], args: [--dry]}
  - name: Tolerations of a built-in kind have no key
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {tolerations: HERE}}
    base: [{key: dust}, {key: heat}]
    patch: [{key: damp}]
    error: [dust, heat, "$patch: merge"]
  - name: A ServiceAccount's imagePullSecrets have no key, whatever their shape
    frame: {apiVersion: v1, kind: ServiceAccount, metadata: {name: mill}, imagePullSecrets: HERE}
    base: [{name: old}]
    patch: [{name: new}]
    error: ["[name=old]"]
  - name: An RBAC rule that would lose a verb is refused
    frame: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: mill}, rules: HERE}
    base: [{resources: [pods], verbs: [get, delete]}]
    patch: [{resources: [pods], verbs: [get]}]
    error: [delete]
  - name: RBAC subjects have no key
    frame: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: mill}, subjects: HERE}
    base: [{kind: Group, name: turners}]
    patch: [{kind: Group, name: joiners}]
    error: [turners]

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
  - name: An item with no identity beside others must be kept whole
    base: {bits: [{name: a}, {mm: 1}]}
    patch: {bits: [{name: b}, {name: a}, {mm: 2}]}
    error: ["{mm: 1}"]
  - name: An item with no identity does not stand in for one that has it
    base: {bits: [{name: a}]}
    patch: {bits: [{mm: 2}]}
    error: ["lose `[name=a]`\n"]
  - name: Fewer fields deep inside an item are refused
    base: {cuts: [{at: {mm: 1, wet: true}}]}
    patch: {cuts: [{at: {mm: 1}}]}
    error: [wet]
  - name: A null that joins a list is the counterpart of no item
    base: {bits: [{name: a, size: 1}]}
    patch: {bits: [{name: a, size: 1}, null]}
    result: {bits: [{name: a, size: 1}, null]}
