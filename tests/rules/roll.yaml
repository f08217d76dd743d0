- resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: mill}, data: {rpm: "900"}}
    - {apiVersion: v1, kind: Secret, metadata: {name: mill}, stringData: {pin: hunter2}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: volume}, spec: {template: {spec: {containers: [{name: a, image: a}], volumes: [{name: v, configMap: {name: mill}}]}}}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: projected}, spec: {template: {spec: {containers: [{name: a, image: a}], volumes: [{name: v, projected: {sources: [{configMap: {name: mill}}, {secret: {name: mill}}]}}]}}}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: env}, spec: {template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {configMapKeyRef: {name: mill, key: rpm}}}]}]}}}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: init}, spec: {template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, envFrom: [{secretRef: {name: mill}}]}]}}}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: pull}, spec: {template: {spec: {containers: [{name: a, image: a}], imagePullSecrets: [{name: mill}]}}}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: elsewhere, namespace: other}, spec: {template: {spec: {containers: [{name: a, image: a}], volumes: [{name: v, configMap: {name: mill}}]}}}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {template: {spec: {containers: [{name: a, image: a}], volumes: [{name: v, configMap: {name: mill}}]}}}}
  entry: {options: {rollWorkloads: true}}
  cases:
  - name: A changed ConfigMap rolls the templates that use it in its namespace
    patch: {kind: ConfigMap, data: {rpm: "60"}}
    changed: [ConfigMap/mill, Deployment/volume, Deployment/projected, Deployment/env]
    keeps: ["checksum.krm-patch.dev/configmap.mill: "]
  - name: So does a changed Secret
    patch: {kind: Secret, stringData: {pin: hunter3}}
    changed: [Secret/mill, Deployment/projected, Deployment/init]
    keeps: ["checksum.krm-patch.dev/secret.mill: "]
  - name: It is stable under kpt
    host: kpt-render
    patch: {kind: ConfigMap, data: {rpm: "60"}}
    changed: [ConfigMap/mill, Deployment/volume, Deployment/projected, Deployment/env]
  - name: The option may stand on a patch for one workload
    spec:
      patches:
      - patch: {kind: ConfigMap, data: {rpm: "60"}}
      - {patch: {kind: Deployment, metadata: {name: env}}, options: {rollWorkloads: true}}
    changed: [ConfigMap/mill, Deployment/env]
  - name: A change to metadata rolls nothing
    patch: {kind: ConfigMap, metadata: {labels: {a: b}}}
    changed: [ConfigMap/mill]
  - name: Nor does a patch that changes nothing
    patch: {kind: ConfigMap, data: {rpm: "900"}}
    unchanged: true
  - name: Nor does a patch without the option
    entry: {}
    patch: {kind: ConfigMap, data: {rpm: "60"}}
    changed: [ConfigMap/mill]

- resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: mill}, data: {rpm: "900"}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: chart}, spec: {template: {metadata: {annotations: {checksum/config: abc, checksum.krm-patch.dev/configmap.mill: old}}, spec: {containers: [{name: a, image: a}], volumes: [{name: v, configMap: {name: mill}}]}}}}
  cases:
  - name: Without the option a chart's checksum gets a warning
    patch: {kind: ConfigMap, data: {rpm: "60"}}
    changed: [ConfigMap/mill]
    warning: [Deployment chart, rollWorkloads]
  - name: But not if a patch has changed that checksum
    patch: |
      {kind: ConfigMap, data: {rpm: "60"}}
      ---
      {kind: Deployment, spec: {template: {metadata: {annotations: {checksum/config: def}}}}}
    changed: [ConfigMap/mill, Deployment/chart]
  - name: A checksum from an earlier run is brought up to date
    entry: {options: {rollWorkloads: true}}
    patch: {kind: ConfigMap, data: {rpm: "900"}}
    changed: [Deployment/chart]

- resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglong}, data: {rpm: "900"}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: {containers: [{name: a, image: a}], volumes: [{name: v, configMap: {name: longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglong}}]}}}}
  cases:
  - name: A long name is shortened to fit an annotation's key
    entry: {options: {rollWorkloads: true}}
    patch: {kind: ConfigMap, data: {rpm: "60"}}
    keeps: [configmap.longlonglonglonglonglonglonglonglonglonglong-]
    changed: [ConfigMap/longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglong, Deployment/a]
