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

- frame: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: saws.wood.test},
     spec: {group: wood.test, scope: Cluster, names: {kind: Saw, plural: saws},
     versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, HERE}}}]}}
  cases:
  - name: a default of each type fits
    patch: 'properties: {a: {type: array, items: {type: string}, default: [x]}, b: {type: boolean, default: true}, c: {type: object, default: {}}, d: {type: string, enum: [x, z], default: x}, e: {type: integer, minimum: 1, maximum: 1, default: 1}}'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: a default is within its bounds
    patch: 'properties: {a: {type: integer, maximum: 1, default: 2}}'
    error: ['must be within the schema''s `minimum` and `maximum`']
  - name: a default is among the enum
    patch: 'properties: {a: {type: string, enum: [x], default: z}}'
    error: ['must be among the schema''s `enum`']
  - name: the keys of a list are required or have defaults
    patch: 'properties: {a: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b, c], items: {type: object, required: [b], properties: {b: {type: string}, c: {type: string, default: x}}}}}'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: an optional property is no list key
    patch: 'properties: {a: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b], items: {type: object, properties: {b: {type: string}}}}}'
    error: ['a key must be required, or have a']
  - name: a list key is a property
    patch: 'properties: {a: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [c], items: {type: object, properties: {b: {type: string}}}}}'
    error: ['the items have no such property']
  - name: the schema of metadata may restrict the name
    patch: 'properties: {metadata: {type: object, properties: {name: {type: string, maxLength: 5}}}}'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: the schema of metadata restricts no labels
    patch: 'properties: {metadata: {type: object, properties: {labels: {type: object}}}}'
    error: ['the schema of `metadata` may only restrict `name`']
  - name: additionalProperties is a schema or a boolean
    patch: 'properties: {a: {type: object, additionalProperties: {type: string}}, b: {type: object, additionalProperties: true}}'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: additionalProperties excludes properties
    patch: 'properties: {a: {type: object, properties: {b: {type: string}}, additionalProperties: {type: string}}}'
    error: ['may not be combined with `properties`']
  - name: a list type is only for an array
    patch: 'properties: {a: {type: string, x-kubernetes-list-type: set}}'
    error: ['array`']

- frame: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: saws.wood.test},
     spec: {group: wood.test, scope: Cluster, names: {kind: Saw, plural: saws, listKind: SawList},
     versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}, HERE}]}}
  cases:
  - name: a column and a scale have their paths
    patch: 'additionalPrinterColumns: [{name: a, type: string, jsonPath: .spec.a}], subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: a scale reads its replicas from spec
    patch: 'subresources: {scale: {specReplicasPath: .status.a, statusReplicasPath: .status.a}}'
    error: ['must start with `.spec.`']
  - name: a deprecated version may have a warning
    patch: 'deprecated: true, deprecationWarning: old'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: only a deprecated version has a warning
    patch: 'deprecated: false, deprecationWarning: old'
    error: ['true`']

- frame: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: saws.wood.k8s.io, HERE},
     spec: {group: wood.k8s.io, scope: Cluster, names: {kind: Saw, plural: saws},
     versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
  cases:
  - name: a group of Kubernetes may be marked unapproved
    patch: 'annotations: {api-approved.kubernetes.io: unapproved}'
    changed: [CustomResourceDefinition/saws.wood.k8s.io]
  - name: an approval is a URL
    patch: 'annotations: {api-approved.kubernetes.io: granted}'
    error: ['a group of Kubernetes'' own needs a URL']

- frame: |
    {apiVersion: v1, kind: PersistentVolume, metadata: {name: a},
     spec: {capacity: {storage: 1Gi}, HERE}}
  cases:
  - name: ReadWriteOncePod may stand alone
    patch: 'accessModes: [ReadWriteOncePod], csi: {driver: Disk.wood.test, volumeHandle: a}'
    changed: [PersistentVolume/a]
  - name: a CSI driver is named like a host
    patch: 'accessModes: [ReadWriteOnce], csi: {driver: wood_disk, volumeHandle: a}'
    error: ['must be a DNS name of at most']
  - name: a storage class has a DNS name
    patch: 'accessModes: [ReadWriteOnce], hostPath: {path: /a}, storageClassName: Fast_Disk'
    error: ['must be at most 253 lower-case letters, digits']

- frame: |
    {apiVersion: v1, kind: Secret, metadata: {name: a}, HERE}
  cases:
  - name: basic authentication may have only a user name
    patch: 'type: kubernetes.io/basic-auth, stringData: {username: a}'
    changed: [Secret/a]

- frame: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, HERE}}
  cases:
  - name: only one owner is the controller
    patch: 'ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}, {apiVersion: v1, kind: Pod, name: b, uid: b, controller: true}]'
    error: ['only one owner may be the controller']
  - name: a prefix for names may end in a dash
    patch: 'generateName: a-'
    changed: [ConfigMap/a]
  - name: a prefix for names is in lower case
    patch: 'generateName: Saw-'
    error: ['must be at most 253 lower-case letters, digits']

- frame: |
    {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: wood.test/disk, HERE}
  cases:
  - name: a storage class does not recycle
    patch: 'reclaimPolicy: Recycle'
    error: ['Delete, Retain']

- frame: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: saws.wood.test},
     spec: {group: wood.test, scope: Cluster, names: {kind: Saw, plural: saws, HERE},
     versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
  cases:
  - name: a list has a kind of its own
    patch: 'listKind: Saws'
    changed: [CustomResourceDefinition/saws.wood.test]
  - name: the kind of a list differs from that of its items
    patch: 'listKind: Saw'
    error: ['must differ from `kind`']
  - name: a short name starts with a letter
    patch: 'shortNames: [2saws]'
    error: ['must be at most 63 lower-case letters, digits']
