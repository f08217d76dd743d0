apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
  namespace: library
  labels: {app.kubernetes.io/name: catalog}
  annotations: {example.com/owner: Lending desk}
spec:
  replicas: 2
  revisionHistoryLimit: 5
  minReadySeconds: 5
  progressDeadlineSeconds: 120
  selector:
    matchLabels: {app: catalog}
    matchExpressions: [{key: tier, operator: In, values: [front, edge]}]
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  template:
    metadata:
      labels: {app: catalog, tier: front}
      annotations: {prometheus.io/port: "9102"}
    spec:
      serviceAccountName: catalog
      nodeSelector: {kubernetes.io/os: linux}
      securityContext:
        runAsUser: 1000
        fsGroup: 2000
        seccompProfile: {type: RuntimeDefault}
      initContainers:
      - name: prepare
        image: catalog:2
        command: [prepare, --quick]
        volumeMounts: [{name: cache, mountPath: /cache}]
      containers:
      - name: web
        image: catalog:2
        imagePullPolicy: IfNotPresent
        ports:
        - {name: http, containerPort: 8080}
        - {name: stats, containerPort: 9102, protocol: TCP}
        env:
        - {name: LANGUAGE, value: en}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "1"}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: catalog, key: token, optional: true}}}
        envFrom: [{prefix: APP_, configMapRef: {name: catalog}}]
        resources:
          requests: {cpu: 250m, memory: 64Mi}
          limits: {cpu: "1", memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        livenessProbe:
          httpGet: {path: /alive, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
          periodSeconds: 20
          successThreshold: 1
        readinessProbe:
          tcpSocket: {port: 8080}
          successThreshold: 2
        lifecycle: {preStop: {exec: {command: [drain]}}}
        volumeMounts:
        - {name: cache, mountPath: /cache}
        - {name: settings, mountPath: /etc/catalog.toml, subPath: catalog.toml, readOnly: true}
      volumes:
      - {name: cache, emptyDir: {sizeLimit: 1Gi}}
      - name: settings
        configMap: {name: catalog, defaultMode: 420, items: [{key: catalog.toml, path: catalog.toml}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger, namespace: library}
spec:
  serviceName: ledger
  replicas: 3
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      terminationGracePeriodSeconds: 60
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 50
            podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: ledger}}}
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: In, values: [ssd]}]}]
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2}
      containers:
      - name: store
        image: ledger:9
        startupProbe: {grpc: {port: 7000}, failureThreshold: 30}
        volumeMounts:
        - {name: books, mountPath: /var/books}
        - {name: identity, mountPath: /run/identity}
      volumes:
      - name: identity
        projected:
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600}
          - secret: {name: ledger, items: [{key: tls.crt, path: certificate, mode: 256}]}
          - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
  volumeClaimTemplates:
  - metadata: {name: books}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: scanner, namespace: library}
spec:
  updateStrategy: {rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
  selector: {matchLabels: {app: scanner}}
  template:
    metadata: {labels: {app: scanner}}
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: urgent
      tolerations:
      - {operator: Exists}
      - {key: example.com/pool, operator: Equal, value: scan, effect: NoExecute, tolerationSeconds: 30}
      containers:
      - name: agent
        image: scanner:1
        securityContext: {privileged: true}
        ports: [{containerPort: 9500, hostPort: 9500}]
        resources: {requests: {example.com/scanner: "1"}, limits: {example.com/scanner: "1"}}
        volumeMounts: [{name: devices, mountPath: /host/dev, mountPropagation: Bidirectional}]
      volumes: [{name: devices, hostPath: {path: /dev, type: Directory}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: reminders, namespace: library}
spec:
  schedule: 30 6 * * 1-5
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: send, image: "mailer:3", args: [--overdue], envFrom: [{secretRef: {name: mail}}]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: reindex, namespace: library}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  ttlSecondsAfterFinished: 600
  podFailurePolicy:
    rules: [{action: FailJob, onExitCodes: {containerName: index, operator: In, values: [2, 42]}}]
  template:
    spec:
      restartPolicy: Never
      activeDeadlineSeconds: 900
      containers: [{name: index, image: "catalog:2", volumeMounts: [{name: scans, mountPath: /scans}]}]
      volumes: [{name: scans, persistentVolumeClaim: {claimName: scans}}]
---
apiVersion: v1
kind: Pod
metadata: {name: kiosk, namespace: library, finalizers: [example.com/return-card]}
spec:
  hostname: kiosk
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.7, hostnames: [printer.example.com]}]
  imagePullSecrets: [{name: registry}]
  initContainers:
  - {name: tunnel, image: "tunnel:1", restartPolicy: Always, readinessProbe: {exec: {command: [check]}}}
  containers: [{name: screen, image: "kiosk:1", volumeMounts: [{name: keys, mountPath: /keys}]}]
  volumes: [{name: keys, secret: {secretName: kiosk}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: catalog, namespace: library}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: catalog}
  minReplicas: 2
  maxReplicas: 4
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
  - {type: Pods, pods: {metric: {name: searches}, target: {type: AverageValue, averageValue: 1k}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 120, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ledger, namespace: library}
spec: {minAvailable: 60%, selector: {matchLabels: {app: ledger}}}
