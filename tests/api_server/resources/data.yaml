apiVersion: v1
kind: ConfigMap
metadata: {name: catalog, namespace: library}
data: {LOAN_DAYS: "21", greeting: Welcome}
binaryData: {logo.gif: R0lGODlh}
---
apiVersion: v1
kind: Secret
metadata: {name: books-tls, namespace: library}
type: kubernetes.io/tls
data: {tls.crt: bm90IGEgY2VydGlmaWNhdGU=}
stringData: {tls.key: not a key}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: scans, namespace: library}
spec: {accessModes: [ReadWriteMany], storageClassName: shared, volumeMode: Filesystem, resources: {requests: {storage: 20Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: scans}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 20Gi}
  persistentVolumeReclaimPolicy: Retain
  nfs: {server: files.example.com, path: /scans}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: shared}
provisioner: example.com/files
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
