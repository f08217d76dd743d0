- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A merge at an item keeps the list's shape, though the value has no key
    base: {sidecars: [{name: fan, ports: [{containerPort: 1}]}, {name: lamp}]}
    ops: [{op: merge, path: "/spec/sidecars/[name=fan]", value: {ports: [{containerPort: 2}]}}]
    result: {sidecars: [{name: fan, ports: [{containerPort: 1}, {containerPort: 2}]}, {name: lamp}]}
  - name: A merge at a variable drops its other source
    base: {env: [{name: RPM, value: "1"}]}
    ops: [{op: merge, path: "/spec/env/[name=RPM]", value: {valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}}]
    result: {env: [{name: RPM, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}
  - name: A merge at one member of an either-or drops the other
    base: {env: [{name: RPM, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}
    ops: [{op: merge, path: "/spec/env/[name=RPM]/value", value: fast}]
    result: {env: [{name: RPM, value: fast}]}
  - name: With ifAbsent, a merge at one member of an either-or keeps the other
    base: {env: [{name: RPM, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}
    ops: [{op: merge, path: "/spec/env/[name=RPM]/value", value: fast, ifAbsent: true}]
    unchanged: true
  - name: A flag with a colon in it is set, and is no document
    base: {args: ["--header=Wood: ash"]}
    ops: [{op: merge, path: "/spec/args/[^=--header=]", value: "--header=Grain: 1.10"}]
    result: {args: ["--header=Grain: 1.10"]}
  - name: Text merges into an empty JSON document as JSON
    base: {file: "{}"}
    ops: [{op: merge, path: /spec/file, value: "rpm: 1"}]
    result: {file: '{"rpm": 1}'}
  - name: A wildcard does not take a line of text for a document
    base: {belts: {main: {}, note: "TODO: oil"}}
    ops: [{op: add, path: /spec/belts/*/tight, value: true, optional: true}]
    result: {belts: {main: {tight: true}, note: "TODO: oil"}}
  - name: In a list that is replaced, old types are those of the item with the same identity
    base: {bits: [{name: a, v: true}, {name: b, v: "1.9"}]}
    patch: {bits: [{name: b, v: 1.10}, {name: a, v: no}]}
    result: {bits: [{name: b, v: "1.10"}, {name: a, v: false}]}
  - name: A new item takes no type from its neighbour
    base: {bits: [{name: a, v: true}]}
    ops: [{op: add, path: /spec/bits/-, value: {name: b, v: no}}]
    error: [ambiguous-boolean]
  - name: A directive in an item with no identity cannot find its item
    base: {routes: [{name: a}, {to: shed, retries: 2}]}
    patch: {routes: [{to: shed, retries: {$patch: delete}}]}
    error: [mergeKeys]
  - name: A user's key that has a port in it does not match by name
    base: {peers: [{host: a, port: 1, name: main}]}
    patch: {peers: [{host: b, port: 1, name: main}]}
    entry: {mergeKeys: [{path: /spec/peers, keys: [host, port]}]}
    result: {peers: [{host: a, port: 1, name: main}, {host: b, port: 1, name: main}]}
  - name: A user's key may be the protocol alone
    base: {peers: [{protocol: UDP, load: 1}]}
    patch: {peers: [{protocol: UDP, load: 2}]}
    entry: {mergeKeys: [{path: /spec/peers, keys: [protocol]}]}
    result: {peers: [{protocol: UDP, load: 2}]}
  - name: A nameless container that is appended is a new one
    base: {containers: [{image: saw}]}
    patch: {containers: [{image: fan}, {$patch: append}]}
    result: {containers: [{image: saw}, {image: fan}]}
  - name: A list of lists that loses an inner list is refused
    base: {steps: [[{do: cut}], [{do: sand}]]}
    patch: {steps: [[{do: cut}]]}
    error: [list-would-lose, sand]
  - name: Items that share an identity are paired with their likest
    base: {mounts: [{name: v, at: /a}, {name: v, at: /b, sub: b}]}
    patch: {mounts: [{name: v, at: /new}, {name: v, at: /c, sub: b}, {name: v, at: /a}]}
    result: {mounts: [{name: v, at: /new}, {name: v, at: /c, sub: b}, {name: v, at: /a}]}
  - name: An optional add at a selector that fits nothing does nothing, also with ifAbsent
    base: {env: [{name: A}]}
    ops: [{op: add, path: "/spec/env/[name=B]", value: {name: C}, after: true, ifAbsent: true, optional: true}]
    unchanged: true
  - name: A merge with ifAbsent keeps a value of another type
    base: {motor: {volts: 230}}
    ops: [{op: merge, path: /spec, value: {motor: none}, ifAbsent: true}]
    unchanged: true
  - name: A merge with ifAbsent puts a new item after the one named before it, and moves none
    base: {env: [{name: A}, {name: B}, {name: C}]}
    ops: [{op: merge, path: /spec/env, value: [{name: B}, {name: NEW}, {name: A}], ifAbsent: true}]
    result: {env: [{name: A}, {name: B}, {name: NEW}, {name: C}]}
  - name: Adding a whole list that holds a key twice is a warning
    base: {}
    ops: [{op: add, path: /spec/env, value: [{name: A}, {name: B}, {name: A}]}]
    result: {env: [{name: A}, {name: B}, {name: A}]}
    warning: ["[name=A]"]
  - name: An optional test does not hide a selector that fits several items
    base: {bits: [{name: a}, {name: a}]}
    ops: [{op: test, path: "/spec/bits/[name=a]/name", value: a, optional: true}]
    error: [selector-fits-several]
  - name: A merge cannot delete the resource
    base: {}
    ops: [{op: merge, path: "", value: {$patch: delete}}]
    error: [bad-operation]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: HERE}
  base: {containers: [{name: saw, image: saw, ports: [{containerPort: 53, protocol: UDP}]}]}
  cases:
  - name: A merge that adds a container with no image is refused
    ops: [{op: merge, path: "/spec/containers/[name=sav]", value: {name: sav, args: [x]}}]
    error: [sav, saw]
  - name: The same number with another protocol is absent
    ops: [{op: add, path: /spec/containers/0/ports/-, value: {containerPort: 53}, ifAbsent: true}]
    result: {containers: [{name: saw, image: saw, ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}]}]}
  - name: An item needs its key in a list that is replaced too
    patch: {containers: [{image: fan}, {$patch: replace}]}
    error: [item-lacks-key]
  - name: A new item needs the first part of its key
    patch: {topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule}]}
    error: [topologyKey]

- cases:
  - name: A removed version is checked for misplaced fields
    resources: [{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: oil}, spec: {}}]
    patch: {spec: {template: {spec: {hostname: a}}}}
    error: [/spec/jobTemplate/spec/template]
  - name: A removed version that had other fields is not
    resources: [{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: gate}}]
    patch: {spec: {backend: {serviceName: a}}}
    expected: [{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: gate}, spec: {backend: {serviceName: a}}}]
  - name: A pod template patch that writes a field of the workload is refused
    resources: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: saw}, spec: {template: {spec: {containers: []}}}}]
    entry: {at: podTemplate}
    patch: {spec: {replicas: 2}}
    error: [/spec/replicas]
  - name: A pod template patch reaches a lone nameless container
    resources: [{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: saw}, spec: {template: {spec: {containers: [{image: a}]}}}}]
    entry: {at: podTemplate}
    patch: {spec: {containers: [{workingDir: /b}]}}
    expected: [{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: saw}, spec: {template: {spec: {containers: [{image: a, workingDir: /b}]}}}}]
  - name: A Tekton sidecar with a script merges as a container
    resources: [{apiVersion: tekton.dev/v1, kind: Task, metadata: {name: cut}, spec: {sidecars: [{name: a, script: x, livenessProbe: {exec: {}}}]}}]
    patch: {spec: {sidecars: [{name: a, livenessProbe: {tcpSocket: {port: 1}}}]}}
    expected: [{apiVersion: tekton.dev/v1, kind: Task, metadata: {name: cut}, spec: {sidecars: [{name: a, script: x, livenessProbe: {tcpSocket: {port: 1}}}]}}]
  - name: An item that lives on in a replaced list keeps its comments
    resources: |
      apiVersion: wood.test/v1
      kind: Lathe
      metadata: {name: mill}
      bits:
      # the first
      - name: a
        mm: 1 # small
      - name: b
    patch: |
      bits:
      - name: b
      - name: a
        mm: 2
    expectedText: |
      apiVersion: wood.test/v1
      kind: Lathe
      metadata: {name: mill}
      bits:
      - name: b
      # the first
      - name: a
        mm: 2 # small

- host: kpt-render
  resources: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, args: [--dry]}]}}]
  cases:
  - name: A patch that deletes another kind does not excuse a wrong name
    spec:
      patches:
      - {target: {kind: Job}, options: {allowNoMatch: true}, patch: {$patch: delete}}
      - {target: {kind: Pod, name: mil}, patch: {spec: {hostname: a}}}
    error: [name-matches-nothing]
  - name: A patch that sets the namespace does not excuse a wrong name
    spec:
      patches:
      - {target: {kind: Pod}, patch: [{op: add, path: /metadata/namespace, value: yard}]}
      - {target: {kind: Pod, name: mil}, patch: {spec: {hostname: a}}}
    error: [name-matches-nothing]
  - name: Replacing what a selector finds is stable if it is optional
    ops: [{op: replace, path: "/spec/containers/0/args/[=--dry]", value: --wet}]
    error: ["optional: true"]
  - name: Adding a map and then a key of it is stable as a merge
    ops: [{op: add, path: /spec/nodeSelector, value: {a: b}}, {op: add, path: /spec/nodeSelector/c, value: d}]
    error: ["op: merge"]
