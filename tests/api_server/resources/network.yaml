apiVersion: v1
kind: Service
metadata: {name: catalog, namespace: library}
spec:
  selector: {app: catalog}
  ports:
  - {name: http, port: 80, targetPort: http, appProtocol: http}
  - {name: stats, port: 9102, targetPort: 9102, protocol: TCP}
---
apiVersion: v1
kind: Service
metadata: {name: ledger, namespace: library}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: ledger}, ports: [{port: 7000}]}
---
apiVersion: v1
kind: Service
metadata: {name: entrance, namespace: library}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [198.51.100.0/24]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ports: [{name: https, port: 443, nodePort: 30443}]
---
apiVersion: v1
kind: Service
metadata: {name: archive, namespace: library}
spec: {type: ExternalName, externalName: archive.example.com}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: catalog, namespace: library}
spec:
  ingressClassName: public
  tls: [{hosts: [books.example.com], secretName: books-tls}]
  rules:
  - host: books.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: catalog, port: {name: http}}}}
      - {path: /stats, pathType: Exact, backend: {service: {name: catalog, port: {number: 9102}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: ledger, namespace: library}
spec:
  podSelector: {matchLabels: {app: ledger}}
  policyTypes: [Ingress, Egress]
  ingress:
  - from: [{podSelector: {matchLabels: {app: catalog}}, namespaceSelector: {}}]
    ports: [{protocol: TCP, port: 7000, endPort: 7002}]
  egress:
  - to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}}]
    ports: [{protocol: UDP, port: dns}]
