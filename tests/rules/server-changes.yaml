# The API server's rules, where a patch renames or removes, a later step fills in, or the input had faults already.

- frame: '{apiVersion: HERE, metadata: {name: a}}'
  entry: {target: '{name: a}'}
  cases:
  - name: a resource's name is in lower case
    base: 'v1, kind: ConfigMap'
    ops: [{op: replace, path: /metadata/name, value: App_settings}]
    error: [app-settings]
  - name: a custom resource's name is a subdomain
    base: 'wood.test/v1, kind: Saw'
    ops: [{op: replace, path: /metadata/name, value: 'a:b'}]
    error: [at most 253]
  - name: a role's name may have colons
    base: 'rbac.authorization.k8s.io/v1, kind: ClusterRole'
    ops: [{op: replace, path: /metadata/name, value: 'system:Reader'}]
    changed: [ClusterRole/a]
  - name: a namespace's name has no dot
    base: 'v1, kind: Namespace'
    ops: [{op: replace, path: /metadata/name, value: shop.prod}]
    error: [shop-prod]
  - name: a CronJob's name leaves room for those of its Jobs
    base: 'batch/v1, kind: CronJob'
    ops: [{op: replace, path: /metadata/name, value: a-nightly-report-on-all-orders-that-are-still-waiting}]
    error: [at most 52]

- frame: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec:
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a}}
        spec:
          containers:
          - {name: app, image: app, volumeMounts: [{name: cache, mountPath: /c}], resources: {requests: {cpu: 2}, HERE}}
          volumes: [{name: cache}]
  entry: {target: '{name: a}'}
  cases:
  - name: removing a volume leaves its mount dangling
    ops: [{op: remove, path: /spec/template/spec/volumes}]
    error: [no volume of this name]
  - name: removing a label leaves the selector unmatched
    ops: [{op: remove, path: /spec/template/metadata/labels}]
    error: [does not match]
  - name: a new limit is compared with the old request
    ops: [{op: add, path: /spec/template/spec/containers/0/resources/limits, value: {cpu: 1}}]
    error: [above its limit]
  - name: a limit that was too low already may change
    base: 'limits: {cpu: 1}'
    ops: [{op: replace, path: /spec/template/spec/containers/0/resources/limits/cpu, value: 1500m}]
    changed: [Deployment/a]
  - name: a placeholder may be any limit
    ops: [{op: add, path: /spec/template/spec/containers/0/resources/limits, value: {cpu: '${CPU}'}}]
    changed: [Deployment/a]
  - name: a placeholder may name any volume
    ops: [{op: replace, path: /spec/template/spec/volumes/0/name, value: '${VOLUME}'}]
    changed: [Deployment/a]
  - name: a placeholder may match any selector
    ops: [{op: replace, path: /spec/template/metadata/labels/app, value: '{{ .Name }}'}]
    changed: [Deployment/a]
  - name: a placeholder may be a label's key
    ops: [{op: add, path: '/spec/template/metadata/labels/${KEY}', value: b}]
    changed: [Deployment/a]

- frame: '{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {HERE}}'
  cases:
  - name: a placeholder may be the type that a node port needs
    patch: 'type: "${TYPE}", ports: [{port: 80, nodePort: 30080}]'
    changed: [Service/a]

- frame: '{apiVersion: v1, kind: Secret, metadata: {name: a}, type: kubernetes.io/dockerconfigjson, HERE}'
  cases:
  - name: ciphertext may be any JSON
    patch: 'stringData: {.dockerconfigjson: "ENC[AES256_GCM,data:YQ==,type:str]"}'
    changed: [Secret/a]
  - name: a registry's password is not shown
    patch: 'stringData: {.dockerconfigjson: "robot:hunter2"}'
    error: [JSON object]
    hides: [hunter2]

- frame: '{apiVersion: wood.test/v1, kind: Mill, metadata: {name: a}, spec: {volumeClaimTemplates: [{metadata: {name: logs}}], template: {spec: {containers: [{name: saw, image: saw, HERE}]}}}}'
  cases:
  - name: a custom kind's pod template is checked
    patch: 'volumeMounts: [{name: planks, mountPath: /p}]'
    error: [no volume of this name]
  - name: a custom kind's claim templates are volumes
    patch: 'volumeMounts: [{name: logs, mountPath: /l}]'
    changed: [Mill/a]

- frame: '{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: a}, spec: {template: {spec: {HERE}}}}'
  cases:
  - name: Knative supplies a container's name and a probe's port
    patch: 'containers: [{image: app, readinessProbe: {httpGet: {path: /ready}}}]'
    changed: [Service/a]
