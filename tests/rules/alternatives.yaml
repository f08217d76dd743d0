- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
  cases:
  - name: valueFrom drops value
    base: {name: saw, env: [{name: TZ, value: UTC}]}
    patch: {name: saw, env: [{name: TZ, valueFrom: {configMapKeyRef: {name: clock, key: tz}}}]}
    result: {name: saw, env: [{name: TZ, valueFrom: {configMapKeyRef: {name: clock, key: tz}}}]}
  - name: value drops valueFrom
    base: {name: saw, env: [{name: TZ, valueFrom: {configMapKeyRef: {name: clock, key: tz}}}]}
    patch: {name: saw, env: [{name: TZ, value: UTC}]}
    result: {name: saw, env: [{name: TZ, value: UTC}]}
  - name: One source of a variable drops another
    base: {name: saw, env: [{name: TZ, valueFrom: {configMapKeyRef: {name: clock, key: tz}}}]}
    patch: {name: saw, env: [{name: TZ, valueFrom: {secretKeyRef: {name: vault, key: tz}}}]}
    result: {name: saw, env: [{name: TZ, valueFrom: {secretKeyRef: {name: vault, key: tz}}}]}
  - name: The same source merges
    base: {name: saw, env: [{name: TZ, valueFrom: {secretKeyRef: {name: vault, key: tz}}}]}
    patch: {name: saw, env: [{name: TZ, valueFrom: {secretKeyRef: {name: safe}}}]}
    result: {name: saw, env: [{name: TZ, valueFrom: {secretKeyRef: {name: safe, key: tz}}}]}
  - name: Removing one member drops no other
    base: {name: saw, env: [{name: TZ, value: UTC}]}
    patch: {name: saw, env: [{name: TZ, valueFrom: null}]}
    unchanged: true
  - name: A probe's handler drops the other, and nothing else
    base: {name: saw, startupProbe: {tcpSocket: {port: 70}, periodSeconds: 4}}
    patch: {name: saw, startupProbe: {grpc: {port: 71}}}
    result: {name: saw, startupProbe: {grpc: {port: 71}, periodSeconds: 4}}
  - name: A hook's handler drops the other
    base: {name: saw, lifecycle: {preStop: {exec: {command: [brake]}}, postStart: {exec: {command: [spin]}}}}
    patch: {name: saw, lifecycle: {preStop: {sleep: {seconds: 4}}}}
    result: {name: saw, lifecycle: {preStop: {sleep: {seconds: 4}}, postStart: {exec: {command: [spin]}}}}

- cases:
  - name: A volume's source drops the other
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {volumes: [HERE]}}
    base: {name: logs, hostPath: {path: /logs}}
    patch: {name: logs, persistentVolumeClaim: {claimName: logs}}
    result: {name: logs, persistentVolumeClaim: {claimName: logs}}
  - name: maxUnavailable drops minAvailable in a disruption budget
    frame: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: mill}, spec: HERE}
    base: {minAvailable: 2, selector: {}}
    patch: {maxUnavailable: 10%}
    result: {maxUnavailable: 10%, selector: {}}
  - name: OnDelete drops rollingUpdate
    frame: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: mill}, spec: {updateStrategy: HERE}}
    base: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 3}}
    patch: {type: OnDelete}
    result: {type: OnDelete}
  - name: The same names mean nothing in a custom kind
    frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
    base: {minAvailable: 2, value: a}
    patch: {maxUnavailable: 1, valueFrom: b}
    result: {minAvailable: 2, value: a, maxUnavailable: 1, valueFrom: b}

- frame: {apiVersion: apps/v1, kind: Deployment, metadata: {name: mill}, spec: {strategy: HERE}}
  base: {rollingUpdate: {maxUnavailable: 3}}
  cases:
  - name: Recreate drops rollingUpdate
    patch: {type: Recreate}
    result: {type: Recreate}
  - name: RollingUpdate keeps rollingUpdate
    patch: {type: RollingUpdate}
    result: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 3}}
  - name: Setting rollingUpdate drops Recreate
    base: {type: Recreate}
    patch: {rollingUpdate: {maxSurge: 2}}
    result: {rollingUpdate: {maxSurge: 2}}

- cases:
  - name: A Service that becomes ClusterIP loses what only the old type may have
    frame: {apiVersion: v1, kind: Service, metadata: {name: mill}, spec: HERE}
    base: {type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerSourceRanges: [10.0.0.0/8], ports: [{port: 80, nodePort: 30080}]}
    patch: {type: ClusterIP}
    result: {type: ClusterIP, ports: [{port: 80}]}
  - name: A Service that becomes NodePort keeps its node ports
    frame: {apiVersion: v1, kind: Service, metadata: {name: mill}, spec: HERE}
    base: {type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerClass: wood.test/a, ports: [{port: 80, nodePort: 30080}]}
    ops: [{op: merge, path: /spec/type, value: NodePort}]
    result: {type: NodePort, externalTrafficPolicy: Local, ports: [{port: 80, nodePort: 30080}]}
  - name: A Service with external IPs keeps its traffic policy
    frame: {apiVersion: v1, kind: Service, metadata: {name: mill}, spec: HERE}
    base: {type: NodePort, externalTrafficPolicy: Local, externalIPs: [192.0.2.1], ports: [{port: 80}]}
    patch: {type: ClusterIP}
    result: {type: ClusterIP, externalTrafficPolicy: Local, externalIPs: [192.0.2.1], ports: [{port: 80}]}
  - name: A mount's subPath and a profile's file go with their alternatives
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
    base: {name: saw, volumeMounts: [{mountPath: /a, subPath: a}], securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}
    patch: {name: saw, volumeMounts: [{mountPath: /a, subPathExpr: b}], securityContext: {seccompProfile: {type: RuntimeDefault}}}
    result: {name: saw, volumeMounts: [{mountPath: /a, subPathExpr: b}], securityContext: {seccompProfile: {type: RuntimeDefault}}}
  - name: A PersistentVolume has one source
    frame: {apiVersion: v1, kind: PersistentVolume, metadata: {name: mill}, spec: HERE}
    base: {storageClassName: slow, hostPath: {path: /a}}
    patch: {nfs: {server: a, path: /a}}
    result: {storageClassName: slow, nfs: {server: a, path: /a}}
  - name: A metric's target has one amount
    frame: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: mill}, spec: {metrics: HERE}}
    base: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
    patch: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}, {$patch: merge}]
    result: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}]
  - name: An Issuer is of one kind
    frame: {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: mill}, spec: HERE}
    base: {selfSigned: {}}
    patch: {ca: {secretName: a}}
    result: {ca: {secretName: a}}
