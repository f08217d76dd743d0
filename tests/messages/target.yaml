- command: [apply, -c, config.yaml]
  resources:
  - {apiVersion: v1, kind: Service, metadata: {name: kiln, namespace: east}}
  - {apiVersion: v1, kind: Service, metadata: {name: kiln, namespace: west}}
  - {apiVersion: v1, kind: Service, metadata: {name: wheel, namespace: west}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: yard}}
  patch: {metadata: {labels: {fuel: wood}}}
  cases:
  - {name: A misspelt name, entry: {target: {kind: Service, name: whel}}}
  - {name: A wrong kind and selector, entry: {target: {kind: Pod, name: wheel, labelSelector: fuel}}}
  - {name: A namespace for a kind that has none, entry: {target: {name: yard, namespace: default}}}
  - {name: A resource without a pod template, entry: {target: {name: wheel}, at: podTemplate}}
  - {name: A header with a wrong namespace, patch: "kind: Service\nmetadata:\n  name: wheel\n  namespace: east"}
  - {name: A kind that is not there, entry: {target: {kind: Ingress}}}
  - {name: A name in two namespaces, patch: "kind: Service\nmetadata:\n  name: kiln"}
  - name: Documents for single resources, with a target
    entry: {target: {namespace: west}}
    patch: "metadata: {name: kiln}\n---\nmetadata: {name: wheel}"
  - {name: A rename to a name in use, entry: {target: {name: wheel}}, ops: "- {op: replace, path: /metadata/name, value: kiln}"}
  - {name: One error in four resources, ops: "- {op: remove, path: /metadata/name}"}
  - {name: A kind in the wrong case, entry: {target: {kind: service}}}
  - {name: A patch that is only a name, entry: {target: {name: yard}}, patch: "metadata: {name: shed}"}
  - {name: A header's kind that the target overrides, entry: {target: {name: yard}}, patch: "kind: Service\nmetadata: {labels: {fuel: wood}}"}

- resources: [{apiVersion: v1, kind: Secret, metadata: {name: kiln}, data: {pin: "ENC[a]"}, sops: {mac: "ENC[b]", encrypted_regex: ^data$}}]
  cases:
  - {name: Plain text in a SOPS resource, patch: {data: {pin: MTIz}}}
  - {name: A label on a SOPS resource under kpt, host: kpt-render, patch: {metadata: {labels: {fuel: wood}}}}
