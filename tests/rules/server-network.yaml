# The API server's rules for Services, Ingresses and NetworkPolicies.
# tests/api_server sends each frame, with the patch in it, to a real API server, which must agree with the case.

- frame: |
    {apiVersion: v1, kind: Service, metadata: {name: a},
     HERE}
  cases:
  - name: a Service has a port
    base: 'spec: {clusterIP: None}'
    patch: 'spec: {clusterIP: ""}'
    error: ['spec/ports']
  - name: a headless Service needs no port
    patch: 'spec: {clusterIP: None}'
    changed: [Service/a]
  - name: several ports have names
    patch: 'spec: {ports: [{port: 80}, {name: b, port: 81}]}'
    error: ['needs a name']
  - name: a Service's port name may be long
    patch: 'spec: {ports: [{name: prometheus-metrics, port: 80}]}'
    changed: [Service/a]
  - name: a quoted target port is a name
    patch: 'spec: {ports: [{port: 80, targetPort: "8080"}]}'
    error: ['name of a port']
  - name: a target port of zero is the default
    patch: 'spec: {ports: [{port: 80, targetPort: 0, nodePort: 0}]}'
    changed: [Service/a]
  - name: a node port needs its type
    patch: 'spec: {ports: [{port: 80, nodePort: 30080}]}'
    error: ['type: NodePort']
  - name: a node port is used once
    patch: 'spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080}]}'
    error: ['Duplicate']
  - name: a load balancer is not headless
    patch: 'spec: {type: LoadBalancer, clusterIP: None, ports: [{port: 80}]}'
    error: ['headless']
  - name: source ranges are for a load balancer
    base: 'spec: {}'
    patch: 'spec: {loadBalancerSourceRanges: [10.0.0.0/8], ports: [{port: 80}]}'
    error: ['type: LoadBalancer']
  - name: a source range has a prefix length
    patch: 'spec: {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.1], ports: [{port: 80}]}'
    error: ['192.0.2.1/32']
  - name: an internal Service has no external traffic policy
    base: 'spec: {}'
    patch: 'spec: {externalTrafficPolicy: Local, ports: [{port: 80}]}'
    error: ['from outside']
  - name: external addresses bring external traffic
    patch: 'spec: {externalTrafficPolicy: Local, externalIPs: [192.0.2.1], ports: [{port: 80}]}'
    changed: [Service/a]
  - name: a single stack has one family
    patch: 'spec: {ipFamilyPolicy: SingleStack, ipFamilies: [IPv4, IPv6], ports: [{port: 80}]}'
    error: ['one item']
  - name: an external name has no port in it
    patch: 'spec: {type: ExternalName, externalName: "db.example.com:5432"}'
    error: ['DNS name']
  - name: an external name may end in a dot
    patch: 'spec: {type: ExternalName, externalName: db.example.com.}'
    changed: [Service/a]

- frame: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a},
     HERE}
  cases:
  - name: an Ingress routes something
    base: 'spec: {rules: [{host: a}]}'
    patch: 'spec: {rules: null}'
    error: ['defaultBackend']
  - name: an Ingress's class is not empty
    patch: 'spec: {ingressClassName: "", rules: [{host: a}]}'
    error: ['leave it out']
  - name: a host is no URL
    patch: 'spec: {rules: [{host: "https://a.example.com"}]}'
    error: ['no scheme']
  - name: a host is no address
    patch: 'spec: {rules: [{host: 192.0.2.1}]}'
    error: ['not an IP address']
  - name: a host may be a wildcard
    patch: 'spec: {rules: [{host: "*.example.com"}]}'
    changed: [Ingress/a]
  - name: a path is absolute
    patch: 'spec: {rules: [{http: {paths: [{path: api, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}'
    error: ['/api']
  - name: a controller's own path type needs no path
    patch: 'spec: {rules: [{http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: a, port: {number: 80}}}}]}}]}'
    changed: [Ingress/a]
  - name: a backend has a port
    patch: 'spec: {defaultBackend: {service: {name: a, port: {}}}}'
    error: ['`name` or `number`']

- frame: |
    {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a},
     HERE}
  cases:
  - name: an Ingress controller has a domain
    patch: 'spec: {controller: nginx}'
    error: ['a domain and a path']

- frame: |
    {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a},
     spec: {podSelector: {}, HERE}}
  cases:
  - name: a peer is not empty
    patch: 'ingress: [{from: [{}]}]'
    error: ['ipBlock']
  - name: an empty rule allows everything
    patch: 'ingress: [{}]'
    changed: [NetworkPolicy/a]
  - name: an IP block stands alone
    patch: 'egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8}, podSelector: {}}]}]'
    error: ['share an item']
  - name: an exception is part of its block
    patch: 'egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [192.168.0.0/16]}}]}]'
    error: ['part of `cidr`']
  - name: any range is part of all addresses
    patch: 'egress: [{to: [{ipBlock: {cidr: "::/0", except: ["fd00::/8"]}}]}]'
    changed: [NetworkPolicy/a]
  - name: a range of ports ascends
    patch: 'egress: [{ports: [{port: 90, endPort: 80}]}]'
    error: ['below `port`']

- frame: |
    {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}, HERE}
  cases:
  - name: a controller is a domain and a path
    patch: 'spec: {controller: wood.test/a}'
    changed: [IngressClass/a]
  - name: the domain of a controller is in lower case
    patch: 'spec: {controller: Wood.test/a}'
    error: ['must be a domain and a path, such']

- frame: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a, annotations: {kubernetes.io/ingress.class: a}},
     spec: {defaultBackend: {service: {name: a, port: {number: 80}}}, HERE}}
  cases:
  - name: a class may repeat its annotation
    patch: 'ingressClassName: a'
    changed: [Ingress/a]
  - name: a class may not contradict its annotation
    patch: 'ingressClassName: b'
    error: ['must equal `spec.ingressClassName` if both are set']
  - name: a path has no double slash
    patch: 'rules: [{http: {paths: [{path: /a//b, pathType: Prefix, backend: {service: {name: a, port: {name: web}}}}]}}]'
    error: ['may not have `//`, `%2F`, or `.` or']
  - name: the name of a resource backend has no slash
    patch: 'rules: [{http: {paths: [{path: /a, pathType: Prefix, backend: {resource: {kind: Bucket, name: a/b}}}]}}]'
    error: ['must be free of `/` and `%`, and']

- frame: |
    {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a},
     spec: {podSelector: {}, HERE}}
  cases:
  - name: a range of ports may have one port
    patch: 'ingress: [{ports: [{port: 80, endPort: 80}]}]'
    changed: [NetworkPolicy/a]
  - name: an exception is smaller than its block
    patch: 'ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]}]'
    error: ['must be a part of `cidr`']

- frame: |
    {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], HERE}}
  cases:
  - name: clusterIPs may repeat clusterIP
    patch: 'clusterIP: None, clusterIPs: [None]'
    changed: [Service/a]
  - name: a single stack may name its family
    patch: 'ipFamilyPolicy: SingleStack, ipFamilies: [IPv4]'
    changed: [Service/a]
  - name: an external IP is not loopback
    patch: 'externalIPs: [127.0.0.1]'
    error: ['may not be a loopback or unspecified address']
