# A strategic merge patch for Argo CD's own manifests. Set `image` to where you pushed the Dockerfile beside this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
      - name: krm-patch
        image: registry.example.com/krm-patch-argo-cd:0.2.0
        command: [/var/run/argocd/argocd-cmp-server]
        # This meets the `restricted` Pod Security level.
        securityContext:
          runAsNonRoot: true
          runAsUser: 999
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - {name: krm-patch-tmp, mountPath: /tmp}
      volumes:
      - {name: krm-patch-tmp, emptyDir: {}}
