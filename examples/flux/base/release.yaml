apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: checkout
  namespace: shop
spec:
  interval: 10m
  chartRef:
    kind: OCIRepository
    name: checkout
  values:
    api:
      image: example.com/checkout:1.4 # {"$imagepolicy": "flux-system:checkout"}
      env:
      - name: DATABASE_HOST
        value: postgres.shop.svc
      - name: LOG_LEVEL
        value: debug
