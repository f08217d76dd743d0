apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
# Fails the build where kustomize skips exec functions. docs/kustomize.md says how.
generators:
- |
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
