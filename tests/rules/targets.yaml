- resources:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: saw, namespace: yard,
      labels: {shift: day, load: "7", wet: True}, annotations: {owner: turners}}}
  - {apiVersion: apps/v1beta2, kind: Deployment, metadata: {name: sawmill, labels: {shift: night, load: "12"}}}
  - {apiVersion: v1, kind: Service, metadata: {name: saw, namespace: yard}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: keeper}}
  - {apiVersion: wood.test/v1, kind: ClusterKiln, metadata: {name: dry}}
  patch: {metadata: {labels: {seen: here}}}
  cases:
  - name: An empty target selects everything
    entry: {target: {}}
    changed: &all [Deployment/yard/saw, Deployment/sawmill, Service/yard/saw, ClusterRole/keeper, ClusterKiln/dry]
  - name: An empty group means any
    entry: {target: {group: ""}}
    changed: *all
  - name: A name is anchored at both ends
    entry: {target: {name: saw}}
    changed: [Deployment/yard/saw, Service/yard/saw]
  - name: Alternatives are anchored as a unit
    entry: {target: {name: saw|mill|dry}}
    changed: [Deployment/yard/saw, Service/yard/saw, ClusterKiln/dry]
  - name: Every field that is given must match
    entry: {target: {group: apps, version: v1, kind: Dep.*, name: saw.*}}
    changed: [Deployment/yard/saw]
  - name: The core group is the empty string
    entry: {target: {group: ^$}}
    changed: [Service/yard/saw]
  - name: No group is called core
    entry: {target: {group: core}}
    unchanged: true
    warning: []
  - name: Patterns are case-sensitive
    entry: {target: {kind: servic.*}}
    unchanged: true
    warning: [matches-nothing]
  - name: A missing namespace is default, except in a kind known to be cluster-scoped
    entry: {target: {namespace: default}}
    changed: [Deployment/sawmill, ClusterKiln/dry]
  - name: A pattern for any namespace reaches cluster-scoped kinds
    entry: {target: {namespace: .*}}
    changed: *all
  - name: A lone star is no pattern
    entry: {target: {name: "*"}}
    error: [name]
  - name: apiVersion is no field of a target
    entry: {target: {apiVersion: apps/v1}}
    error: [apiVersion]

  - name: A comma in a selector means and
    entry: {target: {labelSelector: "shift==day, load=7"}}
    changed: [Deployment/yard/saw]
  - name: Not equal also matches where the label is absent
    entry: {target: {name: saw.*, labelSelector: shift!=day}}
    changed: [Deployment/sawmill, Service/yard/saw]
  - name: A selector can ask for one of a set
    entry: {target: {labelSelector: "shift in (dawn, night)"}}
    changed: [Deployment/sawmill]
  - name: notin also matches where the label is absent
    entry: {target: {name: saw.*, labelSelector: "shift notin (night,dusk)"}}
    changed: [Deployment/yard/saw, Service/yard/saw]
  - name: A selector can ask that a label is there, or is not
    entry: {target: {labelSelector: "shift,!wet"}}
    changed: [Deployment/sawmill]
  - name: Greater than compares integers
    entry: {target: {labelSelector: load>9}}
    changed: [Deployment/sawmill]
  - name: Less than compares integers
    entry: {target: {labelSelector: load<9}}
    changed: [Deployment/yard/saw]
  - name: A selector compares a scalar's text
    entry: {target: {labelSelector: wet=True}}
    changed: [Deployment/yard/saw]
  - name: An annotation selector reads annotations
    entry: {target: {annotationSelector: owner=turners}}
    changed: [Deployment/yard/saw]
  - name: An annotation selector sees an orchestrator's annotations
    host: kpt-eval
    entry: {target: {annotationSelector: internal.config.kubernetes.io/path=resources.yaml}}
    changed: *all
  - name: A selector's value is no pattern
    entry: {target: {annotationSelector: owner=turn.*}}
    error: [annotationSelector]
  - name: A malformed selector is refused
    entry: {target: {labelSelector: "shift in (day"}}
    error: [labelSelector]

  - name: Any of several targets will do
    entry: {targets: [{kind: Service}, {name: dry}]}
    changed: [Service/yard/saw, ClusterKiln/dry]
  - name: target and targets exclude each other
    entry: {target: {kind: Service}, targets: [{name: dry}]}
    error: [targets]
  - name: Any of the exclusions takes a resource out
    entry: {target: {}, exclude: [{name: saw.*, kind: Deployment}, {kind: Cluster.*}]}
    changed: [Service/yard/saw]
  - name: A literal name that matches nothing is an error that shows the nearest resource
    entry: {target: {kind: Deployment, name: sawmil}}
    error: [sawmill, name, allowNoMatch]
  - name: The error shows the field that differs
    entry: {target: {name: saw, namespace: shed}}
    error: [namespace, yard, allowNoMatch]
  - name: Each of several targets with a literal name must match
    entry: {targets: [{name: saw}, {name: kepper}]}
    error: [keeper, allowNoMatch]
  - name: A name with dots is still a literal name
    entry: {target: {name: saws.wood.test}}
    error: [allowNoMatch]
  - name: A pattern that matches nothing is a warning
    entry: {target: {name: drill-.*}}
    unchanged: true
    warning: [drill-]
  - name: With allowNoMatch, matching nothing is fine
    entry: {target: {name: drill}, options: {allowNoMatch: true}}
    unchanged: true
  - name: Deleting with an empty target is refused
    entry: {target: {}}
    patch: {$patch: delete}
    error: [target]
  - name: Deleting with an empty target and an exclusion is allowed
    entry: {target: {}, exclude: [{kind: Service}]}
    patch: {$patch: delete}
    expected: [{apiVersion: v1, kind: Service, metadata: {name: saw, namespace: yard}}]
  - name: Documents that name one match, and would reach the others, are refused
    entry: {target: {kind: Deployment}}
    patch: |
      {kind: Deployment, metadata: {name: saw}, spec: {replicas: 2}}
      ---
      {kind: Deployment, metadata: {name: sawmill}, spec: {replicas: 5}}
    error: [saw, target]
  - name: Documents with placeholder names reach every match
    entry: {target: {kind: Deployment}}
    patch: |
      {kind: Deployment, metadata: {name: unused}, spec: {replicas: 2}}
      ---
      {kind: Deployment, metadata: {name: unused}, spec: {paused: true}}
    changed: [Deployment/yard/saw, Deployment/sawmill]
  - name: One document reaches every match, whichever it names
    entry: {target: {kind: Deployment}}
    patch: {kind: Deployment, metadata: {name: saw}, spec: {replicas: 2}}
    changed: [Deployment/yard/saw, Deployment/sawmill]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
  cases:
  - name: A resource that several targets select is patched once
    entry: {targets: [{kind: Lathe}, {name: mill}]}
    base: []
    ops: [{op: add, path: /spec/bits/-, value: 3}]
    result: [3]

- resources:
  - {apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: yard}}
  - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [saw.yaml]}
  - {apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, metadata: {name: extra}}
  - {apiVersion: krm-patch.dev/v1, kind: Patches, metadata: {name: rules}}
  - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: flux}}
  - {apiVersion: v1, kind: Service, metadata: {name: saw}}
  patch: {metadata: {labels: {seen: here}}}
  cases:
  - name: A catch-all target spares Kptfiles, kustomization files and the config
    entry: {target: {}}
    changed: [Kustomization/flux, Service/saw]
  - name: A patch with no header spares them too
    changed: [Kustomization/flux, Service/saw]
  - name: A pattern for any kind does not name their kinds
    entry: {target: {kind: .*}}
    changed: [Kustomization/flux, Service/saw]
  - name: A target that names their kind reaches them
    entry: {targets: [{kind: Kptfile}, {kind: Patches}, {kind: Component}]}
    changed: [Kptfile/yard, Component/extra, Patches/rules]

- resources: |
    apiVersion: v1
    kind: Service
    metadata:
      name: eu-old-saw
      namespace: yard
      annotations:
        internal.config.kubernetes.io/previousNames: saw,old-saw
        internal.config.kubernetes.io/previousNamespaces: default,shed
        internal.config.kubernetes.io/previousKinds: Endpoints,Service
  host: kustomize
  patch: {spec: {type: NodePort}}
  cases:
  - name: A target matches the oldest name
    entry: {target: {name: saw}}
    changed: [Service/yard/eu-old-saw]
  - name: A target matches the current name
    entry: {target: {name: eu-old-saw}}
    changed: [Service/yard/eu-old-saw]
  - name: A target does not match a name in between
    entry: {target: {name: old-saw}}
    error: [allowNoMatch]
  - name: A target matches name and namespace independently
    entry: {target: {name: eu-old-saw, namespace: default}}
    changed: [Service/yard/eu-old-saw]
  - name: A target does not match a namespace in between
    entry: {target: {name: saw, namespace: shed}}
    error: [allowNoMatch]
  - name: A target matches only the current kind
    entry: {target: {kind: Endpoints}}
    unchanged: true
    warning: []
  - name: A header matches any earlier identity
    patch: {apiVersion: v1, kind: Service, metadata: {name: old-saw, namespace: shed}, spec: {type: NodePort}}
    changed: [Service/yard/eu-old-saw]
  - name: A header's parts must come from one earlier identity
    patch: {apiVersion: v1, kind: Service, metadata: {name: old-saw, namespace: yard}, spec: {type: NodePort}}
    error: [allowNoMatch]

- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: elm}}
  - {apiVersion: v1, kind: Service, metadata: {name: plane}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: plank}}
  cases:
  - name: The nearest resource is one typo away rather than of another kind
    entry: {target: {kind: ConfigMap, name: plane}}
    patch: {data: {a: b}}
    error: [the nearest is ConfigMap plank]
  - name: The nearest resource is of another kind rather than of quite another name
    entry: {target: {kind: Service, name: elm}}
    patch: {data: {a: b}}
    error: [the nearest is ConfigMap elm]
  - name: A resource with no pod template is named as such
    entry: {target: {name: elm}, at: podTemplate}
    patch: {spec: {hostname: a}}
    error: [no pod template]

- resources:
  - {apiVersion: v1, kind: Service, metadata: {name: saw}}
  - {apiVersion: wood.test/v1, kind: Endpoint, metadata: {name: saw}}
  - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}}
  patch: {metadata: {labels: {oiled: today}}}
  cases:
  - {name: A kind in the wrong case is an error, entry: {target: {kind: service}}, error: [kind-typo, "write `Service`"]}
  - {name: A kind in the plural is an error, entry: {target: {kind: Lathes}}, error: [kind-typo, "write `Lathe`"]}
  - {name: A kind with swapped letters is an error in a header, patch: {kind: Sevrice, spec: {type: NodePort}}, error: [kind-typo]}
  - {name: A kind typo is an error beside a target that matches, entry: {targets: [{kind: Lathe}, {kind: Servise}]}, error: [kind-typo]}
  - {name: A kind typo in an exclusion is an error, entry: {target: {}, exclude: [{kind: services}]}, error: [kind-typo]}
  - {name: allowNoMatch allows a kind that looks like a typo, entry: {target: {kind: Lathes}, options: {allowNoMatch: true}}, unchanged: true}
  - {name: A kind that a bundled schema knows is no typo, entry: {target: {kind: Endpoints}}, unchanged: true, warning: [matches-nothing]}
  - name: A kind that a CRD among the items defines is no typo
    resources:
    - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {group: a.test, names: {kind: Lather}}}
    entry: {target: {kind: Lather}}
    unchanged: true
    warning: [matches-nothing]
  - name: A kind that an earlier render may have deleted is no typo
    host: kpt-render
    entry: {target: {kind: Lathes}}
    patch: {$patch: delete}
    unchanged: true
    warning: [matches-nothing]
  - name: A header's kind that the target overrides is a warning
    entry: {target: {name: saw}}
    patch: {kind: Service, metadata: {labels: {oiled: today}}}
    changed: [Service/saw, Endpoint/saw]
    warning: [header-kind-ignored, Endpoint saw]
  - name: A dummy kind in a header is no warning
    entry: {target: {name: mill}}
    patch: {kind: not-used, metadata: {labels: {oiled: today}}}
    changed: [Lathe/mill]
