apiVersion: krm-patch.dev/v1
kind: Patches
metadata:
  name: production
spec:
  patches:
  - target: {kind: HelmRelease, name: checkout}
    patch: |
      spec:
        values:
          api:
            env:
            - name: LOG_LEVEL
              value: warn
            - name: REGION
              value: ${region}
