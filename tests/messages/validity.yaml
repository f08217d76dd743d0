- command: [apply, -c, config.yaml]
  frame: "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: kiln}\nspec: HERE"
  base: {schedule: "@daily"}
  cases:
  - {name: A misspelt field, ops: "spec:\n  suspended: true", result: {schedule: "@daily", suspend: true}}
  - {name: A misspelt field in a pointer, ops: "- {op: add, path: /spec/timezone, value: UTC}", result: {schedule: "@daily", timeZone: UTC}}
  - name: A field at another depth
    ops: "spec:\n  template:\n    spec:\n      hostname: kiln"
    result: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {hostname: kiln}}}}}
  - {name: An unknown field, ops: "spec:\n  firewood: oak"}

- command: [apply, -c, config.yaml]
  frame: "apiVersion: v1\nkind: Pod\nmetadata: {name: kiln}\nspec: HERE"
  base: {}
  cases:
  - {name: A map for a new list, ops: "spec:\n  tolerations:\n    key: heat", result: {tolerations: [{key: heat}]}}

- command: [apply, -c, config.yaml]
  frame: "apiVersion: v1\nkind: Pod\nmetadata: {name: kiln}\nspec:\n  containers:\n  - HERE"
  base: {name: fire, image: fire}
  cases:
  - name: A value that an enum lacks
    ops: "- {op: add, path: /spec/containers/0/imagePullPolicy, value: always}"
    result: {name: fire, image: fire, imagePullPolicy: Always}
  - name: Megabytes
    ops: "spec:\n  containers:\n  - name: fire\n    resources:\n      limits:\n        memory: 512MB"
    result: {name: fire, image: fire, resources: {limits: {memory: 512Mi}}}
  - name: A number in quotes
    ops: "spec:\n  containers:\n  - name: fire\n    ports:\n    - containerPort: \"8080\""
    result: {name: fire, image: fire, ports: [{containerPort: 8080}]}
  - name: A command on one line
    ops: "spec:\n  containers:\n  - name: fire\n    command: burn --slowly"
  - name: A missing field
    ops: "spec:\n  containers:\n  - name: fire\n    env:\n    - name: PIN\n      valueFrom:\n        secretKeyRef: {name: safe}"
  - name: A misspelt field that is required
    ops: "spec:\n  containers:\n  - name: fire\n    env:\n    - name: PIN\n      valueFrom:\n        secretKeyRef: {name: safe, Key: pin}"
    result: {name: fire, image: fire, env: [{name: PIN, valueFrom: {secretKeyRef: {name: safe, key: pin}}}]}
  - name: A name where a type has none
    ops: "spec:\n  securityContext:\n    seccompProfile: {type: Unconfined, name: strict}"

- command: [apply, -c, config.yaml]
  frame: "apiVersion: v1\nkind: Pod\nmetadata: {name: kiln}\nspec:\n  containers: [{name: fire, image: fire, volumeMounts: [{name: wood, mountPath: /wood}]}]\n  volumes: HERE"
  base: [{name: wood, emptyDir: {}}]
  cases:
  - name: A removal that another field depends on
    ops: "- {op: add, path: /spec/containers/0/workingDir, value: /wood}\n- {op: remove, path: /spec/volumes/0}\n- {op: add, path: /spec/hostname, value: kiln}"
  - name: The name of a volume's Secret
    ops: "spec:\n  volumes:\n  - name: wood\n    secret: {name: safe}"
    result: [{name: wood, secret: {secretName: safe}}]

- command: [apply, -c, config.yaml]
  resources: "apiVersion: v1\nkind: Secret\nmetadata: {name: safe}\n"
  cases:
  - {name: Plain text in a Secret's data, ops: "data:\n  pin: open sesame"}

- command: [apply, -c, config.yaml]
  frame: "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: kiln}\nspec: HERE"
  base: {interval: 1h, chartRef: {kind: OCIRepository, name: kiln}}
  cases:
  - name: A near miss in a bundled CRD
    ops: "spec:\n  value: {heat: low}"
    result: {interval: 1h, chartRef: {kind: OCIRepository, name: kiln}, values: {heat: low}}
  - name: A pattern
    ops: "spec:\n  interval: 2d"
    result: {interval: 48h, chartRef: {kind: OCIRepository, name: kiln}}
  - {name: A CEL rule, ops: "spec:\n  suspend: true\n  chartRef: null"}

- command: [apply, -c, config.yaml]
  resources: "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: {heat: 1}\n"
  files:
    cluster.json: |
      {"swagger": "2.0", "info": {"title": "Kubernetes"}, "definitions": {"com.example.v1.Kiln": {
        "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Kiln"}],
        "properties": {
          "metadata": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"},
          "spec": {"required": ["heat"], "properties": {"heat": {"type": "integer"}}}}}}}
  cases:
  - {name: A field that an exact schema lacks, spec: "schemas: [cluster.json]\npatches:\n- patch: {spec: {firewood: oak}}"}
  - {name: A field that may have a default, spec: "schemas: [cluster.json]\npatches:\n- patch: {spec: {heat: null}}"}
