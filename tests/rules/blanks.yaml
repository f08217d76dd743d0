# What an unset template variable leaves behind must neither widen a patch nor switch it off.
- resources:
  - {apiVersion: v1, kind: Service, metadata: {name: saw}}
  - {apiVersion: v1, kind: Service, metadata: {name: drill}}
  patch: {metadata: {labels: {oiled: today}}}
  error: [blank-field]
  cases:
  - {name: A blank target is refused, entry: {target: ""}}
  - {name: A null target is refused, entry: {target: "null"}}
  - {name: A blank list of targets is refused, entry: {targets: ""}}
  - {name: A blank item of targets is refused, entry: {targets: [{name: saw}, null]}}
  - {name: A blank name is refused, entry: {target: "{kind: Service, name: }"}}
  - {name: An empty namespace is refused, entry: {target: {namespace: ""}}}
  - {name: A selector of white space is refused, entry: {target: {labelSelector: " "}}}
  - {name: A null group is refused, entry: {target: {group: null}}}
  - {name: A blank field of an exclusion is refused, entry: {exclude: [{name: ""}]}}
  - {name: A blank at is refused, entry: {at: ""}}
  - {name: A blank target of mergeKeys is refused, entry: {mergeKeys: [{path: /a, keys: [b], target: null}]}}
  - {name: A blank name in a header that selects is refused, patch: "kind: Service\nmetadata:\n  name:\n$patch: delete"}
  - {name: An empty kind in a header that selects is refused, patch: {kind: "", spec: {type: NodePort}}}
  - {name: A blank namespace with no name is refused, patch: {metadata: {namespace: ""}, spec: {type: NodePort}}}
  - name: An empty argument of kpt fn eval is refused
    config: {apiVersion: v1, kind: ConfigMap, data: {kind: Service, name: "", patch: "$patch: delete"}}
  - name: A blank target of a PatchTransformer is refused
    config: {apiVersion: krm-patch.dev/v1, kind: PatchTransformer, target: null, patch: "spec: {type: NodePort}"}
  - {name: A null patch is refused, spec: {patches: [{patch: null}]}}
  - {name: A patch of white space is refused, spec: {patches: [{patch: " \n"}]}}
  - {name: A patch of only separators is refused, spec: {patches: [{patch: "---\n"}]}}
  - {name: A blank manifest patch is refused, spec: {manifestPatches: [""]}}
  - {name: An empty file in a ConfigMap is refused, config: {apiVersion: v1, kind: ConfigMap, data: {a.yaml: ""}}}
  - name: An empty patch file is refused
    files: {oil.yaml: "\uFEFF\r\n"}
    spec: {patches: [{path: oil.yaml}]}
    error: [empty-patch-file, oil.yaml]

- resources: [{apiVersion: v1, kind: Service, metadata: {name: saw}}]
  cases:
  - {name: A patch of only comments is switched off, patch: "# spec: {type: NodePort}", unchanged: true}
  - name: Beside a name, a header's namespace may be empty
    patch: {metadata: {name: saw, namespace: ""}, spec: {type: NodePort}}
    changed: [Service/saw]
  - name: With a target, the header selects nothing and may be blank
    entry: {target: {name: saw}}
    patch: {metadata: {name: ""}, spec: {type: NodePort}}
    changed: [Service/saw]
