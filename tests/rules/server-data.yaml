# The API server's rules for metadata, ConfigMaps, Secrets, storage and CRDs.
# tests/api_server sends each frame, with the patch in it, to a real API server, which must agree with the case.

- frame: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, HERE}}
  cases:
  - name: a label's value has no slash
    patch: 'labels: {branch: feature/login}'
    error: ['feature-login']
  - name: a label's value may be empty
    patch: 'labels: {example.com/canary: ""}'
    changed: [ConfigMap/a]
  - name: a label's prefix is in lower case
    patch: 'labels: {Example.com/team: a}'
    error: ['the key must be']
  - name: an annotation's prefix may have capitals
    patch: 'annotations: {Example.com/team: any / text}'
    changed: [ConfigMap/a]
  - name: a finalizer has a domain
    patch: 'finalizers: [cleanup]'
    error: ['example.com/name']

- frame: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a},
     HERE}
  cases:
  - name: a data key is a file's name
    patch: 'data: {conf/app.ini: a}'
    error: ['the key must be']
  - name: a key is text or binary
    patch: 'data: {a: a}, binaryData: {a: YQ==}'
    error: ['has this key too']

- frame: |
    {apiVersion: v1, kind: Secret, metadata: {name: a},
     HERE}
  cases:
  - name: a TLS Secret has both keys
    patch: 'type: kubernetes.io/tls, stringData: {tls.crt: a}'
    error: ['tls.key']
  - name: a TLS Secret's values may be empty
    patch: 'type: kubernetes.io/tls, data: {tls.crt: ""}, stringData: {tls.key: ""}'
    changed: [Secret/a]
  - name: a registry's Secret holds JSON
    patch: 'type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "user:password"}'
    error: ['JSON object']
  - name: a registry's JSON may be in base64
    patch: 'type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}'
    changed: [Secret/a]
  - name: a token names its service account
    patch: 'type: kubernetes.io/service-account-token'
    error: ['service-account.name']

- frame: |
    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a},
     HERE}
  cases:
  - name: a claim has an access mode
    base: 'spec: {accessModes: [ReadWriteOnce]}'
    patch: 'spec: {accessModes: null, resources: {requests: {storage: 1Gi}}}'
    error: ['accessModes']
  - name: a claim asks for some storage
    patch: 'spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0}}}'
    error: ['above 0']
  - name: a claim for one pod has no other mode
    patch: 'spec: {accessModes: [ReadWriteOncePod, ReadOnlyMany], resources: {requests: {storage: 1Gi}}}'
    error: ['other modes']
  - name: a claim may ask for no class
    patch: 'spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}'
    changed: [PersistentVolumeClaim/a]

- frame: |
    {apiVersion: v1, kind: PersistentVolume, metadata: {name: a},
     spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, HERE}}
  cases:
  - name: a local volume is tied to nodes
    base: 'local: {path: /old}, nodeAffinity: {required: {nodeSelectorTerms: [{}]}}'
    patch: 'local: {path: /disk}, nodeAffinity: null'
    error: ['nodeAffinity']
  - name: an NFS path is absolute
    patch: 'nfs: {server: a, path: export}'
    error: ['/export']

- frame: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: saws.wood.test},
     spec: {group: wood.test, scope: Cluster, names: {kind: Saw, plural: saws}, HERE}}
  cases:
  - name: one version of a CRD is stored
    patch: 'versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}]'
    error: ['storage: true']
  - name: each property of a CRD has a type
    patch: 'versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {description: b}}}}}]'
    error: ['a/type']
  - name: a property that takes anything has no type
    patch: 'versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {x-kubernetes-preserve-unknown-fields: true}}}}}]'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: a CRD's default has its property's type
    patch: 'versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: integer, default: "1"}}}}}]'
    error: ["schema's type"]
  - name: a CRD's alternatives declare no types
    patch: 'versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, anyOf: [{type: object}]}}}]'
    error: ['may not stand inside']
  - name: a CRD may spell out an int-or-string
    patch: 'versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}}}}}]'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: conversion by webhook names one
    patch: 'conversion: {strategy: Webhook}'
    error: ['conversion/webhook']
