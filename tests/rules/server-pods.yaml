# The API server's rules for pods.
# tests/api_server sends each frame, with the patch in it, to a real API server, which must agree with the case.

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a},
     spec: {volumes: [{name: cache}], resourceClaims: [{name: fpga, resourceClaimName: a}],
      containers: [{name: app, image: app, HERE}]}}
  cases:
  - name: a mount needs its volume
    patch: 'volumeMounts: [{name: caches, mountPath: /c}]'
    error: ['no volume of this name']
  - name: a volume may be mounted twice
    patch: 'volumeMounts: [{name: cache, mountPath: /a}, {name: cache, mountPath: b}]'
    changed: [Pod/a]
  - name: a subPath stays inside its volume
    patch: 'volumeMounts: [{name: cache, mountPath: /a, subPath: /etc}]'
    error: ['a relative path']
  - name: subPath and subPathExpr exclude each other
    patch: 'volumeMounts: [{name: cache, mountPath: /a, subPath: a, subPathExpr: b}]'
    error: ['may not have both']
  - name: bidirectional propagation needs privilege
    patch: 'volumeMounts: [{name: cache, mountPath: /a, mountPropagation: Bidirectional}]'
    error: ['privileged']
  - name: a recursive read-only mount is read-only
    patch: 'volumeMounts: [{name: cache, mountPath: /a, recursiveReadOnly: Enabled}]'
    error: ['readOnly: true']
  - name: a request is within its limit
    patch: 'resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}'
    error: ['above its limit']
  - name: equal quantities may be written differently
    patch: 'resources: {requests: {cpu: 300m}, limits: {cpu: 0.3}}'
    changed: [Pod/a]
  - name: a quantity is not negative
    patch: 'resources: {requests: {cpu: -1}}'
    error: ['negative']
  - name: a resource with no domain is a standard one
    patch: 'resources: {limits: {gpu: 1}}'
    error: ['example.com/gpu']
  - name: an extended resource needs a limit
    patch: 'resources: {requests: {example.com/gpu: 1}}'
    error: ['equal limit']
  - name: an extended resource is counted in whole numbers
    patch: 'resources: {limits: {example.com/gpu: 0.5}}'
    error: ['whole number']
  - name: a limit needs no request
    patch: 'resources: {limits: {example.com/gpu: 1}}'
    changed: [Pod/a]
  - name: a port's name is short
    patch: 'ports: [{name: prometheus-metrics, containerPort: 80}]'
    error: ['at most 15']
  - name: port names are unique in a container
    patch: 'ports: [{name: web, containerPort: 80}, {name: web, containerPort: 81}]'
    error: ['Duplicate']
  - name: a container port is in range
    patch: 'ports: [{containerPort: 70000}]'
    error: ['from 1 to 65535']
  - name: a host port is taken once
    patch: 'ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80}]'
    error: ['of the host']
  - name: a host port may be taken for each protocol
    patch: 'ports: [{containerPort: 53, hostPort: 53}, {containerPort: 53, hostPort: 53, protocol: UDP}]'
    changed: [Pod/a]
  - name: a variable's name may be nearly anything
    patch: 'env: [{name: 1 spring.profile, value: a}]'
    changed: [Pod/a]
  - name: a variable's name has no equals sign
    patch: 'env: [{name: A=b}]'
    error: ['printable ASCII']
  - name: an empty value may stand beside valueFrom
    patch: 'env: [{name: A, value: "", valueFrom: {fieldRef: {fieldPath: status.podIP}}}]'
    changed: [Pod/a]
  - name: a field reference names a supported field
    patch: 'env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.podIp}}}]'
    error: ['status.podIP']
  - name: a field reference may name a label
    patch: "env: [{name: A, valueFrom: {fieldRef: {fieldPath: \"metadata.labels['a.b/c']\"}}}]"
    changed: [Pod/a]
  - name: a key reference needs a name
    patch: 'env: [{name: A, valueFrom: {secretKeyRef: {key: a}}}]'
    error: ['secretKeyRef/name']
  - name: a divisor is one unit
    patch: 'env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 2Mi}}}]'
    error: ['one unit']
  - name: envFrom needs a source
    patch: 'envFrom: [{prefix: A_}]'
    error: ['configMapRef']
  - name: a probe needs a handler
    patch: 'livenessProbe: {periodSeconds: 5}'
    error: ['one of exec']
  - name: a liveness probe succeeds once
    patch: 'livenessProbe: {tcpSocket: {port: 80}, successThreshold: 2}'
    error: ['must be 1']
  - name: a threshold of zero is the default
    patch: 'startupProbe: {tcpSocket: {port: 80}, successThreshold: 0}'
    changed: [Pod/a]
  - name: a readiness probe has no grace period
    patch: 'readinessProbe: {grpc: {port: 80}, terminationGracePeriodSeconds: 5}'
    error: ['ends no container']
  - name: a probe's quoted port is a name
    patch: 'readinessProbe: {httpGet: {port: "8080"}}'
    error: ['name of a port']
  - name: a hook needs a command
    patch: 'lifecycle: {preStop: {exec: {}}}'
    error: ['exec/command']
  - name: a hook sleeps within the grace period
    patch: 'lifecycle: {preStop: {sleep: {seconds: 45}}}'
    error: ['30 by default']
  - name: a resource claim is among those of the pod
    patch: 'resources: {claims: [{name: gpu}]}'
    error: ['resourceClaims']
  - name: huge pages come with CPU or memory
    patch: 'resources: {limits: {hugepages-2Mi: 4Mi}}'
    error: ['huge pages']
  - name: a privileged container can escalate
    patch: 'securityContext: {privileged: true, allowPrivilegeEscalation: false}'
    error: ['privileged: true']
  - name: a local seccomp profile is named
    patch: 'securityContext: {seccompProfile: {type: Localhost}}'
    error: ['localhostProfile']
  - name: a user ID is not negative
    patch: 'securityContext: {runAsUser: -1}'
    error: ['from 0 to']

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a},
     spec: {containers: [{name: app, image: app}], HERE}}
  cases:
  - name: an init container has a name of its own
    patch: 'initContainers: [{name: app, image: app}]'
    error: ['Duplicate']
  - name: an init container has no probes
    patch: 'initContainers: [{name: b, image: b, startupProbe: {grpc: {port: 1}}}]'
    error: ['restartPolicy: Always']
  - name: a sidecar has probes
    patch: 'initContainers: [{name: b, image: b, restartPolicy: Always, startupProbe: {grpc: {port: 1}}}]'
    changed: [Pod/a]
  - name: a volume's name has no dot
    patch: 'volumes: [{name: app.ini}]'
    error: ['app-ini']
  - name: a volume has one source
    patch: 'volumes: [{name: a, emptyDir: {}, hostPath: {path: /a}}]'
    error: ['hostPath']
  - name: a secret volume names its Secret
    patch: 'volumes: [{name: a, secret: {optional: true}}]'
    error: ['secretName']
  - name: a decimal mode is corrected
    patch: 'volumes: [{name: a, configMap: {name: a, defaultMode: 644}}]'
    error: ['420']
  - name: a projected token lasts ten minutes
    patch: 'volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: t, expirationSeconds: 60}}]}}]'
    error: ['from 600']
  - name: projected files have paths of their own
    patch: 'volumes: [{name: a, projected: {sources: [{secret: {name: a, items: [{key: a, path: p}, {key: b, path: p}]}}]}}]'
    error: ['Duplicate']
  - name: an ephemeral volume has a valid claim
    patch: 'volumes: [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}}]'
    error: ['spec/resources']
  - name: a toleration of any value names none
    patch: 'tolerations: [{key: a, operator: Exists, value: b}]'
    error: ['takes no value']
  - name: a toleration of any key says Exists
    patch: 'tolerations: [{effect: NoSchedule}]'
    error: ['Exists']
  - name: only eviction is tolerated for a time
    patch: 'tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 5}]'
    error: ['NoExecute']
  - name: a node selector holds labels
    patch: 'nodeSelector: {pool: a b}'
    error: ['a-b']
  - name: node affinity needs a term
    patch: 'affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}'
    error: ['nodeSelectorTerms']
  - name: a weight is at most 100
    patch: 'affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 200, preference: {}}]}}'
    error: ['from 1 to 100']
  - name: minDomains is for a hard constraint
    patch: 'topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]'
    error: ['DoNotSchedule']
  - name: a pod with no DNS policy names a server
    patch: 'dnsPolicy: None'
    error: ['name server']
  - name: a host alias has an address
    patch: 'hostAliases: [{ip: db, hostnames: [db]}]'
    error: ['IP address']
  - name: a service account's name is in lower case
    patch: 'serviceAccountName: Builder'
    error: ['builder']
  - name: an empty service account is the default
    patch: 'serviceAccountName: ""'
    changed: [Pod/a]
  - name: a pod with its own users has its own processes
    patch: 'hostUsers: false, hostPID: true'
    error: ['hostUsers: false']
  - name: a pod shares its processes or those of the host
    patch: 'shareProcessNamespace: true, hostPID: true'
    error: ['hostPID']
  - name: a sysctl has a kernel's name
    patch: 'securityContext: {sysctls: [{name: Net Core, value: "1"}]}'
    error: ['kernel parameter']

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a},
     spec: {containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 8080}]}], HERE}}
  cases:
  - name: on the host's network both ports are one
    patch: 'hostNetwork: true'
    error: ['must equal']

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a, HERE},
     spec: {containers: [{name: app, image: app}]}}
  cases:
  - name: an AppArmor annotation names a container
    patch: 'annotations: {container.apparmor.security.beta.kubernetes.io/web: unconfined}'
    error: ['no container']
  - name: an AppArmor annotation names a profile
    patch: 'annotations: {container.apparmor.security.beta.kubernetes.io/app: default}'
    error: ['runtime/default']

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a},
     spec: {containers: [{name: app, image: app, HERE}]}}
  cases:
  - name: a divisor is a unit of its resource
    patch: 'env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}, {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1}}}, {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}]'
    changed: [Pod/a]
  - name: CPU is not divided by two
    patch: 'env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 2}}}]'
    error: ['must be 1 or 1m for CPU']
  - name: a sleep may take the whole grace period
    patch: 'lifecycle: {preStop: {sleep: {seconds: 30}}}'
    changed: [Pod/a]
  - name: huge pages come with memory and equal their limit
    patch: 'resources: {requests: {hugepages-2Mi: 2Mi}, limits: {hugepages-2Mi: 2Mi, memory: 1Gi}}'
    changed: [Pod/a]
  - name: an extended resource is not overcommitted
    patch: 'resources: {requests: {wood.test/saw: 1}, limits: {wood.test/saw: 2}}'
    error: ['must have an equal limit, since this resource']
  - name: other capabilities need no escalation
    patch: 'securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [NET_RAW]}}'
    changed: [Pod/a]
  - name: CAP_SYS_ADMIN needs escalation
    patch: 'securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}'
    error: ['may not be false with CAP_SYS_ADMIN']
  - name: a liveness probe may need one success
    patch: 'livenessProbe: {exec: {command: [a]}, successThreshold: 1}'
    changed: [Pod/a]
  - name: the name of a port has no double dash
    patch: 'ports: [{name: a--b, containerPort: 80}]'
    error: ['must be at most 15 lower-case letters, digits']
  - name: a divisor needs a known resource
    patch: 'env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.saw}}}]'
    error: ['limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory, requests.ephemeral-storage']

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a},
     spec: {volumes: [{name: cache}], containers: [{name: app, image: app, securityContext: {privileged: true}, HERE}]}}
  cases:
  - name: a privileged container may propagate both ways
    patch: 'volumeMounts: [{name: cache, mountPath: /a, mountPropagation: Bidirectional}, {name: cache, mountPath: /b, readOnly: true, recursiveReadOnly: Enabled}]'
    changed: [Pod/a]

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a},
     spec: {containers: [{name: app, image: app}], HERE}}
  cases:
  - name: the key of a node requirement is a label key
    patch: 'affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a b, operator: Exists}]}]}}}'
    error: ['must be at most 63 letters, digits, `-`']
  - name: Gt takes one value
    patch: 'affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}]}}}'
    changed: [Pod/a]
  - name: the topology key of a pod term is a label key
    patch: 'affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a b}]}}'
    error: ['must be at most 63 letters, digits, `-`']
  - name: matchLabelKeys needs a selector
    patch: 'affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [a]}]}}'
    error: ['needs a `labelSelector`']
  - name: a projected key does not start with two dots
    patch: 'volumes: [{name: a, configMap: {name: a, items: [{key: a, path: ..a}]}}]'
    error: ['may not start with `..`']
  - name: a downward file reads a known field
    patch: 'volumes: [{name: a, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: spec.nodeName}}]}}]'
    error: ['metadata.name, metadata.namespace, metadata.uid, metadata.labels, metadata.annotations']
  - name: a sysctl has a dotted name
    patch: 'securityContext: {sysctls: [{name: net.core.somaxconn, value: "1"}]}'
    changed: [Pod/a]
  - name: a sysctl has no empty part
    patch: 'securityContext: {sysctls: [{name: net..core, value: "1"}]}'
    error: ['must be a kernel parameter, such as net.core.somaxconn']
  - name: a user namespace allows hostPID to be off
    patch: 'hostUsers: false, hostPID: false'
    changed: [Pod/a]
  - name: hostIPC allows a shared process namespace
    patch: 'hostIPC: true, shareProcessNamespace: true'
    changed: [Pod/a]
  - name: the name of a port may have 15 characters
    patch: 'initContainers: [{name: b, image: b, ports: [{name: a-b-c-d-e-f-g-h, containerPort: 80}]}]'
    changed: [Pod/a]

- frame: |
    {apiVersion: v1, kind: Pod, metadata: {name: a, HERE},
     spec: {containers: [{name: app, image: app}]}}
  cases:
  - name: an AppArmor profile may be one of the node's
    patch: 'annotations: {container.apparmor.security.beta.kubernetes.io/app: localhost/saw}'
    changed: [Pod/a]
