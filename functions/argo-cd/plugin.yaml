apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: krm-patch
spec:
  discover:
    fileName: krm-patch.yaml
  generate:
    # krm-patch is the only function that kustomize may run, so a repository cannot run programs of its own here.
    command: [bash, -euo, pipefail, -c]
    args:
    - |
      # As in Argo CD, a kustomization takes precedence over a chart.
      if [[ -e Chart.yaml && ! -e kustomization.yaml && ! -e kustomization.yml && ! -e Kustomization ]]; then
        # An Application outside Argo CD's own namespace is named NAMESPACE_NAME.
        helm template . --name-template="${ARGOCD_APP_NAME#*_}" --namespace="${ARGOCD_APP_NAMESPACE:-default}" \
          ${KUBE_VERSION:+--kube-version="$KUBE_VERSION"} ${KUBE_API_VERSIONS:+--api-versions="$KUBE_API_VERSIONS"} \
          --include-crds | krm-patch krm-patch.yaml
      else
        krm-patch --argo-cd
      fi
