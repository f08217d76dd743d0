- frame: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: mill}, spec: {values: HERE}}
  cases:
  - name: Variables merge under each of their field names, and the results say so
    base: {env: [{name: A, value: a}], envs: [{name: A, value: a}], sawEnvVars: [{name: A, value: a}]}
    patch: {env: [{name: B, value: b}], envs: [{name: B, value: b}], sawEnvVars: [{name: A, value: c}]}
    result: {env: [{name: A, value: a}, {name: B, value: b}], envs: [{name: A, value: a}, {name: B, value: b}],
      sawEnvVars: [{name: A, value: c}]}
    results: [sawEnvVars, shape]
  - name: Volumes merge by name, mounts by path and pull secrets by name
    base: {sawVolumes: [{name: logs, emptyDir: {}}], volumeMounts: [{name: logs, mountPath: /a}],
      imagePullSecrets: [{name: old}]}
    patch: {sawVolumes: [{name: dust, emptyDir: {}}], volumeMounts: [{name: dust, mountPath: /a}],
      imagePullSecrets: [{name: new}]}
    result: {sawVolumes: [{name: logs, emptyDir: {}}, {name: dust, emptyDir: {}}],
      volumeMounts: [{name: dust, mountPath: /a}], imagePullSecrets: [{name: old}, {name: new}]}
  - name: A shape merges as its type does, all the way down
    base: {sidecars: [{name: fan, image: fan, args: [--speed=low], ports: [{containerPort: 70, protocol: TCP}]}]}
    patch: {sidecars: [{name: fan, args: [--speed=high], ports: [{containerPort: 70, name: vent}]}]}
    result: {sidecars: [{name: fan, image: fan, args: [--speed=high], ports: [{containerPort: 70, protocol: TCP, name: vent}]}]}
  - name: A container of a shape needs no image
    base: {extraContainers: [{name: fan, image: fan}]}
    patch: {extraContainers: [{name: lamp, tty: true}]}
    result: {extraContainers: [{name: fan, image: fan}, {name: lamp, tty: true}]}
  - name: A foreign field in the base is another shape
    base: {env: [{name: TZ, secret: clock}]}
    patch: {env: [{name: RPM, value: low}]}
    error: [TZ, "$patch: merge"]
  - name: A foreign field in the patch is another shape
    base: {env: [{name: TZ, value: UTC}]}
    patch: {env: [{name: RPM, secret: motor}]}
    error: [TZ, "$patch: merge"]
  - name: Scalars are another shape
    base: {env: [TZ=UTC], imagePullSecrets: [old]}
    patch: {env: [RPM=low], imagePullSecrets: [new]}
    error: [TZ=UTC, old]
  - name: The right items under another field name are no shape
    base: {settings: [{name: TZ, value: UTC}]}
    patch: {settings: [{name: RPM, value: low}]}
    error: [TZ, "$patch: merge"]
  - name: The user's key comes before a shape
    entry: {mergeKeys: [{path: /spec/values/volumeMounts, keys: [name]}]}
    base: {volumeMounts: [{name: logs, mountPath: /a}]}
    patch: {volumeMounts: [{name: logs, mountPath: /b}]}
    result: {volumeMounts: [{name: logs, mountPath: /b}]}

- cases:
  - name: A lone nameless container matches the base's lone container
    frame: {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: mill},
      spec: {template: {spec: {containers: HERE}}}}
    base: [{image: saw, env: [{name: TZ, value: UTC}]}]
    patch: [{env: [{name: RPM, value: low}]}]
    result: [{image: saw, env: [{name: TZ, value: UTC}, {name: RPM, value: low}]}]
  - name: Tekton's steps and sidecars merge by name, though its CRD calls them atomic
    frame: {apiVersion: tekton.dev/v1, kind: Task, metadata: {name: mill}, spec: HERE}
    base: {steps: [{name: cut, script: saw}, {name: oil, script: rub}], sidecars: [{name: fan, script: spin}]}
    patch: {steps: [{name: oil, image: rag}], sidecars: [{name: fan, image: fan}]}
    result: {steps: [{name: cut, script: saw}, {name: oil, script: rub, image: rag}],
      sidecars: [{name: fan, script: spin, image: fan}]}
  - name: A list that a CRD keys alike still merges as its type
    frame: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: mill},
      spec: {template: {spec: {containers: [{name: saw, env: HERE}]}}}}
    base: [{name: TZ, value: UTC}]
    patch: [{name: TZ, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
    result: [{name: TZ, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]

- resources:
  - {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: saw}]}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: b}, spec: {template: {spec: {containers: [{name: saw}]}}}}
  - {apiVersion: batch/v1, kind: CronJob, metadata: {name: c},
      spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: saw}]}}}}}}
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, metadata: {name: d},
      spec: {jobTargetRef: {template: {spec: {containers: [{name: saw}]}}}}}
  - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: e}, spec: {template: {spec: {containers: [{name: saw}]}}}}
  - {apiVersion: wood.test/v1, kind: Jig, metadata: {name: f}, spec: {template: {spec: {mm: 3}}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: g}}
  entry: {at: podTemplate}
  cases:
  - name: A strategic patch at the pod template reaches every kind that has one
    patch: {spec: {priorityClassName: low}}
    changed: [Pod/a, DaemonSet/b, CronJob/c, ScaledJob/d, Lathe/e]
  - name: A JSON patch at the pod template reaches every kind that has one
    ops: [{op: add, path: /spec/containers/0/tty, value: true}]
    changed: [Pod/a, DaemonSet/b, CronJob/c, ScaledJob/d, Lathe/e]
  - name: A resource without a pod template is no match
    entry: {at: podTemplate, target: {name: f}}
    patch: {spec: {priorityClassName: low}}
    error: [allowNoMatch]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {template: HERE}}
  base: {spec: {containers: [{name: saw}]}}
  entry: {at: podTemplate}
  cases:
  - name: A pod template has the built-in keys, order and types in any kind
    ops: {metadata: {labels: {rev: 1.50}}, spec: {containers: [{name: fan, image: fan}]}}
    result: {metadata: {labels: {rev: "1.50"}}, spec: {containers: [{name: fan, image: fan}, {name: saw}]}}
  - name: A pod template has the built-in parents in any kind
    ops: [{op: add, path: /spec/nodeSelector/rack, value: r1}]
    result: {spec: {containers: [{name: saw}], nodeSelector: {rack: r1}}}
  - name: A patch at the pod template has no header
    ops: {metadata: {name: worker}}
    result: {metadata: {name: worker}, spec: {containers: [{name: saw}]}}
