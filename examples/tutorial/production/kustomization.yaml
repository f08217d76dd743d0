resources:
- ../base
patches:
- target: {kind: HelmRelease, name: search}
  patch: |
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: search
    spec:
      values:
        env:
        - name: LOG_LEVEL
          value: warn
