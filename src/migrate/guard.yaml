# Without --enable-exec, kustomize skips krm-patch silently. This makes that build fail instead: a generator that is
# skipped yields its own config, which has nothing to replace. When krm-patch does run, it yields nothing.
apiVersion: krm-patch.dev/v1
kind: Patches
metadata:
  name: krm-patch-needs--enable-exec
  annotations:
    config.kubernetes.io/function: |
      exec: {path: krm-patch}
    kustomize.config.k8s.io/behavior: replace
spec:
  patches:
  - target: {kind: Patches}
    patch: |
      $patch: delete
