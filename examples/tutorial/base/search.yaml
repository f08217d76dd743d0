apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: search
spec:
  interval: 10m
  chartRef:
    kind: OCIRepository
    name: search
  values:
    env:
    - name: DATABASE_HOST
      value: postgres.shop.svc
    - name: LOG_LEVEL
      value: debug
