# The API server's rules for RBAC, admission and quotas.
# tests/api_server sends each frame, with the patch in it, to a real API server, which must agree with the case.

- frame: |
    {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a},
     HERE}
  cases:
  - name: a rule names its API groups
    patch: 'rules: [{resources: [pods], verbs: [get]}]'
    error: ['core group']
  - name: a rule has a verb
    patch: 'rules: [{apiGroups: [""], resources: [pods], verbs: []}]'
    error: ['verbs']
  - name: a Role has no URLs
    patch: 'rules: [{nonResourceURLs: [/metrics], verbs: [get]}]'
    error: ['ClusterRole']

- frame: |
    {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a},
     HERE}
  cases:
  - name: a cluster binding refers to a ClusterRole
    patch: 'roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}'
    error: ['ClusterRole']
  - name: a role reference has a default group
    patch: 'roleRef: {kind: ClusterRole, name: a}'
    changed: [ClusterRoleBinding/a]

- frame: |
    {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a},
     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a}, HERE}
  cases:
  - name: a cluster binding's service account has a namespace
    patch: 'subjects: [{kind: ServiceAccount, name: a}]'
    error: ['namespace']
  - name: a service account has no API group
    patch: 'subjects: [{kind: ServiceAccount, apiGroup: rbac.authorization.k8s.io, name: a, namespace: a}]'
    error: ['must be empty']
  - name: a user may have any name
    patch: 'subjects: [{kind: User, name: "oidc:Some One"}]'
    changed: [ClusterRoleBinding/a]

- frame: |
    {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: a},
     HERE}
  cases:
  - name: a webhook's name has three parts
    patch: 'webhooks: [{name: example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}]'
    error: ['three parts']
  - name: a webhook answers within 30 seconds
    patch: 'webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, timeoutSeconds: 60}]'
    error: ['from 1 to 30']
  - name: a webhook's URL is https
    patch: 'webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "http://a.test"}}]'
    error: ['https']
  - name: a wildcard stands alone
    patch: 'webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, rules: [{operations: ["*", CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}]'
    error: ['only item']
  - name: all resources are not all subresources
    patch: 'webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: ["*", pods/exec]}]}]'
    changed: [MutatingWebhookConfiguration/a]

- frame: |
    {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a},
     HERE}
  cases:
  - name: a policy matches something
    base: 'spec: {matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}}'
    patch: 'spec: {validations: [{expression: "true"}], matchConstraints: null}'
    error: ['matchConstraints']

- frame: |
    {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a},
     HERE}
  cases:
  - name: a binding denies or warns
    patch: 'spec: {policyName: a, validationActions: [Deny, Warn]}'
    error: ['both Deny and Warn']

- frame: |
    {apiVersion: v1, kind: ResourceQuota, metadata: {name: a},
     HERE}
  cases:
  - name: a quota is for a known resource
    patch: 'spec: {hard: {deployments: 5}}'
    error: ['count/jobs.batch']
  - name: a quota may count any kind
    patch: 'spec: {hard: {count/deployments.apps: 5, requests.example.com/gpu: 2, limits.cpu: 1.5}}'
    changed: [ResourceQuota/a]

- frame: |
    {apiVersion: v1, kind: LimitRange, metadata: {name: a},
     HERE}
  cases:
  - name: a default limit is within the maximum
    patch: 'spec: {limits: [{type: Container, default: {cpu: 2}, max: {cpu: 1}}]}'
    error: ['above `max`']

- frame: |
    {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, HERE}
  cases:
  - name: a webhook may call a URL
    patch: 'webhooks: [{name: a.wood.test, sideEffects: None, admissionReviewVersions: [v9, v1], clientConfig: {url: "https://wood.test/a"}, rules: [{apiGroups: ["*"], apiVersions: [v1, v2], operations: ["*"], resources: ["*/*"]}]}]'
    changed: [ValidatingWebhookConfiguration/a]
  - name: a webhook may call a path of a service
    patch: 'webhooks: [{name: a.wood.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a, path: /a/b}}}]'
    changed: [ValidatingWebhookConfiguration/a]
  - name: the path of a service has no empty part
    patch: 'webhooks: [{name: a.wood.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a, path: /a//b}}}]'
    error: ['each part must be lower-case letters, digits, `-`']
  - name: the URL of a webhook has no query
    patch: 'webhooks: [{name: a.wood.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://wood.test/a?b"}}]'
    error: ['must be an https URL with no user']
  - name: the selectors of a webhook are checked
    patch: 'webhooks: [{name: a.wood.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://wood.test"}, objectSelector: {matchExpressions: [{key: a, operator: In}]}}]'
    error: ['`In` and `NotIn` need values']
  - name: the conditions of a webhook have plain names
    patch: 'webhooks: [{name: a.wood.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://wood.test"}, matchConditions: [{name: a b, expression: "true"}]}]'
    error: ['must be at most 63 letters, digits, `-`']
  - name: a webhook reads a known review version
    patch: 'webhooks: [{name: a.wood.test, sideEffects: None, admissionReviewVersions: [v9], clientConfig: {url: "https://wood.test"}}]'
    error: ['must include v1 or v1beta1']

- frame: |
    {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a}, HERE}
  cases:
  - name: a binding may deny and audit
    patch: 'spec: {policyName: a, validationActions: [Deny, Audit]}'
    changed: [ValidatingAdmissionPolicyBinding/a]
  - name: the selectors of a binding are checked
    patch: 'spec: {policyName: a, validationActions: [Warn], matchResources: {objectSelector: {matchExpressions: [{key: a, operator: In}]}}}'
    error: ['`In` and `NotIn` need values']

- frame: |
    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, HERE}
  cases:
  - name: a priority may be one billion
    patch: 'value: 1000000000'
    changed: [PriorityClass/a]
  - name: higher priorities are the system's
    patch: 'value: 1000000001'
    error: ['must be from -2147483648 to 1000000000']

- frame: |
    {apiVersion: v1, kind: LimitRange, metadata: {name: a}, HERE}
  cases:
  - name: the bounds of a range may be equal
    patch: 'spec: {limits: [{type: Container, min: {cpu: 1}, max: {cpu: 1}, default: {cpu: 1}}]}'
    changed: [LimitRange/a]
  - name: a range for pods has no default
    patch: 'spec: {limits: [{type: Pod, default: {cpu: 1}}]}'
    error: ['Pod`']
