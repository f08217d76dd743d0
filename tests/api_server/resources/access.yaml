apiVersion: v1
kind: Namespace
metadata: {name: library, labels: {team: lending}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "library:reader"}
rules:
- {apiGroups: [""], resources: [pods, pods/log], verbs: [get, list]}
- {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: editor, namespace: library}
rules: [{apiGroups: [apps], resources: [deployments], resourceNames: [catalog], verbs: [patch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: editors, namespace: library}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: editor}
subjects:
- {kind: Group, apiGroup: rbac.authorization.k8s.io, name: librarians}
- {kind: ServiceAccount, name: catalog}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "library:readers"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "library:reader"}
subjects: [{kind: ServiceAccount, name: catalog, namespace: library}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shelves}
webhooks:
- name: shelves.library.test
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 5
  clientConfig: {service: {name: catalog, namespace: library, path: /check-shelf, port: 443}}
  namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
  rules: [{apiGroups: [library.test], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [shelves], scope: Namespaced}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: library, namespace: library}
spec: {hard: {requests.cpu: "8", limits.memory: 16Gi, pods: "40"}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: library, namespace: library}
spec: {limits: [{type: Container, min: {memory: 16Mi}, default: {memory: 256Mi}, max: {memory: 1Gi}}]}
