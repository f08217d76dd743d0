- resources:
  - {apiVersion: v1, kind: Service, metadata: {name: saw.v1, labels: {shift: day}}, spec: {ports: [{port: 70}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: saw-v1}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}
  files:
    oak.yaml: {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}, data: {a: b}}
    label.json: [{"op": "add", "path": "/metadata/labels/seen", "value": "here"}]
  cases:
  - name: A PatchTransformer has a patch, a target and options
    config: {apiVersion: krm-patch.dev/v1, kind: PatchTransformer, metadata: {name: t}, target: {kind: ConfigMap},
      options: {allowNameChange: true}, patch: "metadata: {name: ash}"}
    changed: [ConfigMap/oak]
    keeps: ["name: ash"]
  - name: A PatchTransformer may have a path
    config: {apiVersion: krm-patch.dev/v1, kind: PatchTransformer, metadata: {name: t}, path: oak.yaml}
    changed: [ConfigMap/oak]
  - name: A PatchStrategicMergeTransformer has paths and patches, matched by header
    config: {apiVersion: krm-patch.dev/v1, kind: PatchStrategicMergeTransformer, metadata: {name: t}, paths: [oak.yaml],
      patches: "{kind: Service, metadata: {name: saw-v1}, spec: {type: NodePort}}"}
    changed: [Service/saw-v1, ConfigMap/oak]
  - name: A PatchJson6902Transformer has a target and jsonOp
    config: {apiVersion: krm-patch.dev/v1, kind: PatchJson6902Transformer, metadata: {name: t}, target: {name: oak},
      jsonOp: "[{op: add, path: /data/a, value: b}]"}
    changed: [ConfigMap/oak]
  - name: A PatchJson6902Transformer may have a path
    config: {apiVersion: krm-patch.dev/v1, kind: PatchJson6902Transformer, metadata: {name: t}, target: {name: oak},
      path: label.json}
    changed: [ConfigMap/oak]

  - name: A provider's targets are exact strings, and its other fields are ignored
    config: {apiVersion: operator.cluster.x-k8s.io/v1alpha2, kind: CoreProvider, metadata: {name: p},
      spec: {version: v9.9.9, patches: [{target: {name: saw.v1}, patch: "spec: {type: NodePort}"}]}}
    changed: [Service/saw.v1]
  - name: A provider's patch with no target reaches every resource, whatever its header
    config: {apiVersion: operator.cluster.x-k8s.io/v1alpha2, kind: InfrastructureProvider, metadata: {name: p},
      spec: {patches: [{patch: "{apiVersion: v1, kind: Service, metadata: {labels: {seen: here}}}"}]}}
    changed: [Service/saw.v1, Service/saw-v1, ConfigMap/oak]
    warning: [provider-ignores-header, "target: {kind: Service}"]
  - name: A provider's patches merge lists
    config: {apiVersion: operator.cluster.x-k8s.io/v1alpha2, kind: BootstrapProvider, metadata: {name: p},
      spec: {patches: [{target: {labelSelector: shift=day}, patch: "spec: {ports: [{port: 70, name: a}, {port: 71, name: b}]}"}]}}
    changed: [Service/saw.v1]
    keeps: ["{port: 70, name: a}, {port: 71, name: b}"]
  - name: A provider's manifestPatches match by header
    config: {apiVersion: operator.cluster.x-k8s.io/v1alpha2, kind: ControlPlaneProvider, metadata: {name: p},
      spec: {manifestPatches: ["{kind: Service, spec: {type: NodePort}}"]}}
    changed: [Service/saw.v1, Service/saw-v1]
  - name: A provider may not have both kinds of patches
    config: {apiVersion: operator.cluster.x-k8s.io/v1alpha2, kind: AddonProvider, metadata: {name: p},
      spec: {manifestPatches: ["{kind: Service}"], patches: [{patch: "{kind: Service}"}]}}
    error: [manifestPatches]

  - name: Of a Flux Kustomization only the patches are read, and its targets are patterns
    config: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: f},
      spec: {path: ./yard, targetNamespace: shed, patches: [{target: {name: saw.v1}, patch: "spec: {type: NodePort}"}]}}
    changed: [Service/saw.v1, Service/saw-v1]

  - name: Beside the key patch, a ConfigMap's keys are target fields
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: function-input},
      data: {kind: Service, labelSelector: shift=day, patch: "spec: {type: NodePort}"}}
    changed: [Service/saw.v1]
  - name: Beside the key patch, a ConfigMap may state the type
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: function-input},
      data: {labelSelector: shift, type: merge, patch: "spec: {ports: [{port: 71}]}"}}
    changed: [Service/saw.v1]
    keeps: ["ports: [{port: 71}]"]
  - name: Beside the key patch, a ConfigMap may state options as strings
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: function-input},
      data: {name: drill, allowNoMatch: "true", patch: "spec: {type: NodePort}"}}
    unchanged: true
  - name: With only the key patch, the header selects
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: function-input},
      data: {patch: "{kind: ConfigMap, metadata: {name: oak}, data: {a: b}}"}}
    changed: [ConfigMap/oak]
  - name: Beside the key patch, an unknown key is refused, with the nearest name
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: function-input},
      data: {namspace: yard, patch: "spec: {type: NodePort}"}}
    error: [namspace, namespace]
  - name: Any other ConfigMap holds patch files, which apply in key order
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: files}, data: {
      late.yaml: "{kind: ConfigMap, data: {wood: late}}", early.yaml: "{kind: ConfigMap, data: {wood: early, a: b}}"}}
    changed: [ConfigMap/oak]
    keeps: ["wood: late", "a: b"]
  - name: An error names the ConfigMap's key
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: files},
      data: {elm.yaml: "{kind: ConfigMap, metadata: {name: elm}, data: {a: b}}"}}
    error: [elm.yaml]

  - name: Any other kind is refused
    config: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}}
    error: [Lathe, Patches]
  - name: A missing config is refused
    config: "{}"
    error: [config]

- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: elm}}
  - {apiVersion: v1, kind: Service, metadata: {name: plane}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: plank}}
  cases:
  - name: A kustomization's field in another case is not passed over
    config: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, Patches: [{patch: "data: {a: b}"}]}
    error: [Patches]

- resources:
  - {apiVersion: v1, kind: Service, metadata: {name: saw}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oil}, data: {steps: a}}
  cases:
  - name: A PatchTransformer obeys every field of an entry
    config: {apiVersion: krm-patch.dev/v1, kind: PatchTransformer, targets: [{}], exclude: [{name: oil}],
      patch: "metadata: {labels: {oiled: today}}"}
    changed: [Service/saw]
  - name: A field of our spec on a PatchTransformer is refused
    config: {apiVersion: krm-patch.dev/v1, kind: PatchTransformer, schemas: [crds], patch: "{}"}
    error: ["`schemas`", PatchTransformer]
  - name: An option outside options is refused on a PatchTransformer
    config: {apiVersion: krm-patch.dev/v1, kind: PatchTransformer, allowNoMatch: true, patch: "{}"}
    error: ["under `options`"]
  - name: A target on a PatchStrategicMergeTransformer is refused
    config: {apiVersion: krm-patch.dev/v1, kind: PatchStrategicMergeTransformer, target: {name: saw}, patches: "{}"}
    error: ["`target`"]
  - name: An exclusion on a PatchJson6902Transformer is refused
    config: {apiVersion: krm-patch.dev/v1, kind: PatchJson6902Transformer, target: {}, exclude: [{name: oil}], jsonOp: "[]"}
    error: ["`exclude`"]
  - name: Our options in a Flux Kustomization's spec are refused
    config: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, spec: {options: {strict: true}, patches: []}}
    error: ["`options`"]
  - name: Patches outside a provider's spec are refused
    config: {apiVersion: operator.cluster.x-k8s.io/v1alpha2, kind: CoreProvider, spec: {}, patches: []}
    error: ["`patches`"]
  - name: A target beside a ConfigMap's data is refused
    config: {apiVersion: v1, kind: ConfigMap, target: {name: saw}, data: {patch: "{}"}}
    error: ["`target`"]
  - name: A target among a ConfigMap's patch files is refused
    config: {apiVersion: v1, kind: ConfigMap, data: {target: "name: saw", a.yaml: "{}"}}
    error: [data.patch]
  - name: Flux's two older fields apply around its patches, in kustomize's order
    config: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
      kind: Kustomization
      spec:
        path: ./yard
        patchesJson6902:
        - target: {kind: ConfigMap}
          patch: [{op: test, path: /data/steps, value: c}, {op: replace, path: /data/steps, value: d}]
        patches:
        - target: {kind: ConfigMap}
          patch: "[{op: test, path: /data/steps, value: b}, {op: replace, path: /data/steps, value: c}]"
        patchesStrategicMerge:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: oil}, data: {steps: b}}
    changed: [ConfigMap/oil]
    keeps: ["steps: d"]
