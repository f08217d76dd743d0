- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, namespace: yard}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, namespace: yard}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, namespace: shed}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: elm, namespace: shed}}
  - {apiVersion: wood.test/v1, kind: Log, metadata: {name: yew, namespace: default}}
  - {apiVersion: wood.test/v2, kind: Log, metadata: {name: yew, namespace: shed}}
  cases:
  - name: A whole header selects one resource
    patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, namespace: yard}, data: {a: b}}
    changed: [ConfigMap/yard/oak]
  - name: A kind alone selects all of that kind
    patch: {kind: Log, spec: {a: b}}
    changed: [Log/default/yew, Log/shed/yew]
  - name: An apiVersion alone selects all of that version
    patch: {apiVersion: wood.test/v2, spec: {a: b}}
    changed: [Log/shed/yew]
  - name: A namespace without a name selects all in it
    patch: {kind: ConfigMap, metadata: {namespace: shed}, data: {a: b}}
    changed: [ConfigMap/shed/ash, ConfigMap/shed/elm]
  - name: No header means every resource
    ops: [{op: add, path: /metadata/labels/seen, value: here}]
    changed: [ConfigMap/oak, ConfigMap/yard/oak, ConfigMap/yard/ash, ConfigMap/shed/ash, ConfigMap/shed/elm,
      Log/default/yew, Log/shed/yew]
  - name: A name without a namespace prefers the resource in none
    patch: {kind: ConfigMap, metadata: {name: oak}, data: {a: b}}
    changed: [ConfigMap/oak]
  - name: A name without a namespace prefers the resource in default
    patch: {kind: Log, metadata: {name: yew}, spec: {a: b}}
    changed: [Log/default/yew]
  - name: The namespace default matches a resource in none
    patch: {kind: ConfigMap, metadata: {name: oak, namespace: default}, data: {a: b}}
    changed: [ConfigMap/oak]
  - name: A name without a namespace finds the only resource of that name
    patch: {kind: ConfigMap, metadata: {name: elm}, data: {a: b}}
    changed: [ConfigMap/shed/elm]
  - name: A name that fits several namespaces is an error that lists them
    patch: {kind: ConfigMap, metadata: {name: ash}, data: {a: b}}
    error: [yard, shed]
  - name: manifestPatches takes a name in every namespace
    spec: {manifestPatches: ["{kind: ConfigMap, metadata: {name: ash}, data: {a: b}}"]}
    changed: [ConfigMap/yard/ash, ConfigMap/shed/ash]
  - name: A header's name is no pattern
    patch: {kind: ConfigMap, metadata: {name: el.}, data: {a: b}}
    error: [elm, allowNoMatch]
  - name: Another apiVersion does not match
    patch: {apiVersion: v2, kind: ConfigMap, metadata: {name: elm}, data: {a: b}}
    error: [apiVersion, allowNoMatch]
  - name: A header without a name that matches nothing is a warning
    patch: {kind: Plank, spec: {a: b}}
    unchanged: true
    warning: [Plank]
  - name: Each document finds its own resource
    patch: |
      {kind: ConfigMap, metadata: {name: elm}, data: {a: b}}
      ---
      {kind: Log, metadata: {name: yew, namespace: shed}, spec: {a: b}}
    changed: [ConfigMap/shed/elm, Log/shed/yew]

- resources: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: slow}}]
  cases:
  - name: A header's namespace is ignored for a cluster-scoped kind
    patch: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: slow, namespace: yard}, provisioner: tape}
    expected: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: slow}, provisioner: tape}]

- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, annotations: {helm.sh/hook: pre-install}}}
  patch: {kind: ConfigMap, metadata: {name: oak}, data: {cut: plank}}
  cases:
  - name: A hook and a resource of one name get advice that tells them apart
    error: [header-fits-several, "`target: {kind: ConfigMap, name: oak, annotationSelector: '!helm.sh/hook'}`", "`helm.sh/hook=pre-install`"]
  - name: That advice patches only the resource
    entry: {target: {kind: ConfigMap, name: oak, annotationSelector: '!helm.sh/hook'}}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}, data: {cut: plank}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, annotations: {helm.sh/hook: pre-install}}}
  - name: One kind and name in two groups asks for the apiVersion
    resources: [{apiVersion: a.test/v1, kind: Log, metadata: {name: oak}}, {apiVersion: b.test/v1, kind: Log, metadata: {name: oak}}]
    patch: {kind: Log, metadata: {name: oak}, spec: {mm: 3}}
    error: ["`a.test/v1` and `b.test/v1`", "`apiVersion`"]
  - name: A resource that is in the input twice is called that
    resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}, {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}]
    error: [ConfigMap oak 2 times]
