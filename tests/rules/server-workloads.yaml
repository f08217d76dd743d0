# The API server's rules for workloads, their autoscalers and their disruption budgets.
# tests/api_server sends each frame, with the patch in it, to a real API server, which must agree with the case.

- frame: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: a},
     spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: a selector matches the template
    base: 'selector: {matchLabels: {app: a}}'
    patch: 'selector: {matchLabels: {app: b}}'
    error: ['does not match']
  - name: an expression matches the template
    patch: 'selector: {matchExpressions: [{key: app, operator: NotIn, values: [a]}]}'
    error: ['does not match']
  - name: an expression may demand that a label is absent
    patch: 'selector: {matchExpressions: [{key: canary, operator: DoesNotExist}]}'
    changed: [Deployment/a]
  - name: a selector is not empty
    patch: 'selector: {matchLabels: {}}'
    error: ['may not be empty']
  - name: a selector's operator is one of four
    patch: 'selector: {matchExpressions: [{key: app, operator: in, values: [a]}]}'
    error: ['In, NotIn']

- frame: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: a},
     spec: {selector: {matchLabels: {app: a}},
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: replicas are not negative
    patch: 'replicas: -1'
    error: ['at least 0']
  - name: a rollout can make progress
    patch: 'strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}'
    error: ['both be 0']
  - name: one of a rollout's counts may be zero
    patch: 'strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 200%}}'
    changed: [Deployment/a]
  - name: a quoted count is a percentage
    patch: 'strategy: {rollingUpdate: {maxSurge: "2"}}'
    error: ['percentage']
  - name: the default deadline is above minReadySeconds
    patch: 'minReadySeconds: 600'
    error: ['600 by default']

- frame: |
    {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a},
     spec: {selector: {matchLabels: {app: a}},
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: a DaemonSet that surges has none unavailable
    patch: 'updateStrategy: {rollingUpdate: {maxSurge: 1}}'
    error: ['exactly one']
  - name: a DaemonSet may surge
    patch: 'updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}'
    changed: [DaemonSet/a]

- frame: |
    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a},
     spec: {selector: {matchLabels: {app: a}},
      volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}], HERE}}}}
  cases:
  - name: a claim template is a volume
    patch: 'initContainers: [{name: b, image: b, volumeMounts: [{name: data, mountPath: /d}]}]'
    changed: [StatefulSet/a]
  - name: a workload's pods always restart
    patch: 'restartPolicy: OnFailure'
    error: ['must be Always']
  - name: a workload's pods have no deadline
    patch: 'activeDeadlineSeconds: 60'
    error: ['deadline']

- frame: |
    {apiVersion: batch/v1, kind: Job, metadata: {name: a},
     spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: an indexed Job in parallel has completions
    patch: 'completionMode: Indexed, parallelism: 2'
    error: ['spec/completions']
  - name: an indexed Job has one completion by default
    patch: 'completionMode: Indexed'
    changed: [Job/a]
  - name: a limit for each index needs indexes
    patch: 'backoffLimitPerIndex: 1'
    error: ['Indexed']
  - name: a Job's selector is manual
    patch: 'selector: {matchLabels: {app: a}}'
    error: ['manualSelector']
  - name: exit codes are in order
    patch: 'podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [2, 1]}}]}'
    error: ['code before it']
  - name: a failure rule names a container of the pod
    patch: 'podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {containerName: b, operator: In, values: [1]}}]}'
    error: ['no container']

- frame: |
    {apiVersion: batch/v1, kind: Job, metadata: {name: a},
     spec: {HERE}}
  cases:
  - name: a Job's pods state their restart policy
    base: 'template: {spec: {restartPolicy: Never}}'
    patch: 'template: {spec: {restartPolicy: null, containers: [{name: app, image: app}]}}'
    error: ['OnFailure or Never']

- frame: |
    {apiVersion: batch/v1, kind: CronJob, metadata: {name: a},
     spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}, HERE}}
  cases:
  - name: a schedule has five fields
    patch: 'schedule: 0 0 3 * * *'
    error: ['five fields']
  - name: Sunday is day 0
    patch: 'schedule: 0 3 * * 7'
    error: ['days of the week']
  - name: a schedule may have names and steps
    patch: 'schedule: "5/10 1-5,22 ? JAN-mar sun"'
    changed: [CronJob/a]
  - name: a schedule may be an interval
    patch: 'schedule: "@every 1h30m", timeZone: UTC'
    changed: [CronJob/a]
  - name: a time zone is a name
    patch: 'schedule: "@daily", timeZone: "+02:00"'
    error: ['Europe/Berlin']

- frame: |
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
     spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3, HERE}}
  cases:
  - name: an autoscaler's minimum is within its maximum
    patch: 'minReplicas: 4'
    error: ['below `minReplicas`']
  - name: an autoscaler by CPU keeps one pod
    patch: 'minReplicas: 0'
    error: ['at least 1']
  - name: a metric has the source of its type
    patch: 'metrics: [{type: Pods, resource: {name: cpu, target: {type: Utilization, averageUtilization: 5}}}]'
    error: ['/pods']
  - name: a resource has one target
    patch: 'metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 5, averageValue: 1}}}]'
    error: ['may not have both']
  - name: an external metric has a value
    patch: 'metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: 10}}}]'
    changed: [HorizontalPodAutoscaler/a]
  - name: a scaling policy's period is half an hour at most
    patch: 'behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 3600}]}}'
    error: ['1800']

- frame: |
    {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a},
     spec: {HERE}}
  cases:
  - name: a budget has one bound
    patch: 'minAvailable: 1, maxUnavailable: 1'
    error: ['maxUnavailable']
  - name: a budget is at most all pods
    patch: 'minAvailable: 150%'
    error: ['at most 100%']

- frame: |
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
     spec: {maxReplicas: 3, scaleTargetRef: {kind: Deployment, name: a, HERE}}}
  cases:
  - name: an autoscaler's target has its API group
    base: 'apiVersion: apps/v1'
    patch: 'apiVersion: v1'
    error: ['apps/v1']
  - name: an autoscaler's target has an API version
    base: 'apiVersion: apps/v1'
    patch: 'apiVersion: null'
    error: ['apps/v1']

- frame: |
    {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a},
     spec: {selector: {matchLabels: {app: a}},
     template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: a ReplicaSet has no negative replicas
    patch: 'replicas: -1'
    error: ['must be at least 0']

- frame: |
    {apiVersion: v1, kind: ReplicationController, metadata: {name: a},
     spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: a ReplicationController has no negative replicas
    patch: 'replicas: -1'
    error: ['must be at least 0']

- frame: |
    {apiVersion: batch/v1, kind: Job, metadata: {name: a},
     spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: every index may fail
    patch: 'completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 2'
    changed: [Job/a]
  - name: NotIn may list the exit code zero
    patch: 'podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [0, 1]}}]}'
    changed: [Job/a]
  - name: an exit code is listed once
    patch: 'podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1, 1]}}]}'
    error: ['must be above the code before it']

- frame: |
    {apiVersion: batch/v1, kind: CronJob, metadata: {name: a},
     spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}, HERE}}
  cases:
  - name: a time zone has no space
    patch: 'schedule: "@daily", timeZone: America/New York'
    error: ['must be a name such as Europe/Berlin']
  - name: an interval has a unit
    patch: 'schedule: "@every 5"'
    error: ['`@every` must be followed by a duration such']
  - name: a step is not zero
    patch: 'schedule: "*/0 * * * *"'
    error: ['the minutes must be from 0 to 59']
  - name: a schedule may be a macro
    patch: 'schedule: "@weekly"'
    changed: [CronJob/a]

- frame: |
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
     spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3, HERE}}
  cases:
  - name: the least replicas may equal the most
    patch: 'minReplicas: 3'
    changed: [HorizontalPodAutoscaler/a]
  - name: an external metric may have a value
    patch: 'metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}]'
    changed: [HorizontalPodAutoscaler/a]
  - name: a target value is above zero
    patch: 'metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 0}}}]'
    error: ['must be above 0']
  - name: an object metric may have a value
    patch: 'metrics: [{type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: a}, metric: {name: a}, target: {type: Value, value: 1}}}]'
    changed: [HorizontalPodAutoscaler/a]
  - name: the name of a described object has no slash
    patch: 'metrics: [{type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: a/b}, metric: {name: a}, target: {type: Value, value: 1}}}]'
    error: ['must be free of `/` and `%`, and']

- frame: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: a},
     spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}, HERE}}
  cases:
  - name: NotIn fits a label with another value
    patch: 'selector: {matchExpressions: [{key: app, operator: NotIn, values: [b]}]}'
    changed: [Deployment/a]
