- frame: {apiVersion: v1, kind: Service, metadata: {name: clock}, spec: {ports: HERE}}
  base: [{port: 123, protocol: UDP}, {port: 123, protocol: TCP}]
  cases:
  - name: Ports with no protocol match by number
    base: [{port: 123}]
    patch: [{port: 123, targetPort: 9}]
    result: [{port: 123, targetPort: 9}]
  - name: An absent protocol in the base is TCP
    base: [{port: 123}]
    patch: [{port: 123, protocol: TCP, targetPort: 9}]
    result: [{port: 123, protocol: TCP, targetPort: 9}]
  - name: A delete that omits the protocol finds the TCP port
    patch: [{port: 123, $patch: delete}]
    result: [{port: 123, protocol: UDP}]
  - name: Another protocol is another port
    entry: {options: {allowInvalid: true}}
    base: [{port: 123, protocol: TCP}]
    patch: [{port: 123, protocol: UDP}]
    result: [{port: 123, protocol: UDP}, {port: 123, protocol: TCP}]
  - name: UDP does not match a port with no protocol
    entry: {options: {allowInvalid: true}}
    base: [{port: 123}]
    patch: [{port: 123, protocol: UDP}]
    result: [{port: 123, protocol: UDP}, {port: 123}]
  - name: An edit reaches only the port of its protocol
    patch: [{port: 123, protocol: TCP, targetPort: 9}]
    result: [{port: 123, protocol: UDP}, {port: 123, protocol: TCP, targetPort: 9}]
  - name: A delete reaches only the port of its protocol
    patch: [{port: 123, protocol: UDP, $patch: delete}]
    result: [{port: 123, protocol: TCP}]
  - name: With no protocol, an edit prefers TCP
    patch: [{port: 123, targetPort: 9}]
    result: [{port: 123, protocol: UDP}, {port: 123, protocol: TCP, targetPort: 9}]
  - name: A partial key that fits one item matches it
    base: [{port: 123, protocol: SCTP}]
    patch: [{port: 123, targetPort: 9}]
    result: [{port: 123, protocol: SCTP, targetPort: 9}]
  - name: A partial key does not match an item of another name
    base: [{name: ntp, port: 123, protocol: UDP}]
    patch: [{name: nts, port: 123}]
    result: [{name: nts, port: 123}, {name: ntp, port: 123, protocol: UDP}]
  - name: A partial key that fits several items, none by default, is refused
    base: [{port: 123, protocol: UDP}, {port: 123, protocol: SCTP}]
    patch: [{port: 123, targetPort: 9}]
    error: [protocol]
  - name: A port with a known name and a new number is renumbered
    base: [{name: ntp, port: 123, targetPort: 9}]
    patch: [{name: ntp, port: 1123}]
    result: [{name: ntp, port: 1123, targetPort: 9}]
  - name: A quoted key matches a number, and the base keeps its key
    base: [{port: 123}]
    patch: [{port: "123", targetPort: 9}]
    result: [{port: 123, targetPort: 9}]
  - name: Numeric keys match by value
    base: [{port: 123}, {port: 37}]
    patch: [{port: 0x7B, targetPort: 9}, {port: 37.0, targetPort: 7}]
    result: [{port: 123, targetPort: 9}, {port: 37, targetPort: 7}]
    keeps: ["port: 123,", "port: 37,"]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, env: HERE}]}}
  base: [{name: RPM, value: low}, {name: TZ, value: UTC}, {name: RPM, value: high}]
  cases:
  - name: Repeated keys in the base stay while another item is edited
    patch: [{name: TZ, value: CET}]
    result: [{name: RPM, value: low}, {name: TZ, value: CET}, {name: RPM, value: high}]
  - name: Every item with a repeated key is patched, with a warning
    patch: [{name: RPM, value: max}]
    result: [{name: RPM, value: max}, {name: TZ, value: UTC}, {name: RPM, value: max}]
    warning: [RPM]
  - name: A delete removes every item with the key
    patch: [{name: RPM, $patch: delete}]
    result: [{name: TZ, value: UTC}]
  - name: Of a key repeated in the patch the last wins, with a warning
    base: [{name: TZ, value: UTC}]
    patch: [{name: TZ, value: CET}, {name: TZ, value: JST}]
    result: [{name: TZ, value: JST}]
    warning: [TZ]
  - name: A number matches a quoted key
    base: [{name: "7", value: low}]
    patch: [{name: 7, value: max}]
    result: [{name: "7", value: max}]
  - name: A null item is refused
    patch: [{name: TZ, value: CET}, null]
    error: [env]
  - name: A base item without its key stays, with a warning
    base: [{value: stray}, {name: TZ, value: UTC}]
    patch: [{name: TZ, value: CET}]
    result: [{value: stray}, {name: TZ, value: CET}]
    warning: [env, name]
  - name: An empty list at a built-in keyed list would do nothing, and is refused
    patch: []
    error: [env, "- $patch: replace"]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
  base: {name: saw, image: saw, volumeMounts: [{name: logs, mountPath: /logs}]}
  cases:
  - name: A mount at a new path is a second mount
    entry: {options: {allowInvalid: true}}
    patch: {name: saw, volumeMounts: [{name: logs, mountPath: /old}]}
    result: {name: saw, image: saw, volumeMounts: [{name: logs, mountPath: /old}, {name: logs, mountPath: /logs}]}
  - name: A mount at a known path is renamed
    entry: {options: {allowInvalid: true}}
    patch: {name: saw, volumeMounts: [{name: dust, mountPath: /logs}]}
    result: {name: saw, image: saw, volumeMounts: [{name: dust, mountPath: /logs}]}
  - name: An item without its key is refused
    patch: {name: saw, volumeMounts: [{name: logs, readOnly: true}]}
    error: [volumeMounts, mountPath]
  - name: An item without its key is refused where the base has no such list
    patch: {name: saw, env: [{value: UTC}]}
    error: [env, name]
  - name: A key repeated in the patch gives one item where the base has no such list
    base: {name: saw}
    patch: {name: saw, env: [{name: TZ, value: CET}, {name: TZ, value: JST}]}
    result: {name: saw, env: [{name: TZ, value: JST}]}
    warning: [TZ]
  - name: A list that the patch does not name keeps repeated and missing keys
    base: {name: saw, env: [{name: P, value: a}, {value: stray}, {name: P, value: $(P)b}]}
    patch: {name: saw, image: saw}
    result: {name: saw, image: saw, env: [{name: P, value: a}, {value: stray}, {name: P, value: $(P)b}]}
  - name: A new container without an image is refused, with the names that are there
    patch: {name: blade, workingDir: /logs}
    error: [blade, saw, image]
  - name: Container ports default to TCP
    base: {name: saw, ports: [{containerPort: 70, protocol: TCP}]}
    patch: {name: saw, ports: [{containerPort: 70, hostPort: 7070}]}
    result: {name: saw, ports: [{containerPort: 70, protocol: TCP, hostPort: 7070}]}
  - name: A built-in list with map keys and no patch strategy has no key
    base: {name: saw, resources: {claims: [{name: gpu}]}}
    patch: {name: saw, resources: {claims: [{name: fpga}]}}
    error: [list-would-lose, gpu]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {topologySpreadConstraints: HERE}}
  base: [{topologyKey: rack, whenUnsatisfiable: DoNotSchedule, maxSkew: 1}]
  cases:
  - name: Spread constraints are told apart by both of their keys
    patch: [{topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, maxSkew: 4}, {topologyKey: rack, whenUnsatisfiable: DoNotSchedule}]
    result: [{topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, maxSkew: 4},
      {topologyKey: rack, whenUnsatisfiable: DoNotSchedule, maxSkew: 1}]
  - name: One key is enough where it fits one constraint
    patch: [{topologyKey: rack, maxSkew: 4}]
    result: [{topologyKey: rack, whenUnsatisfiable: DoNotSchedule, maxSkew: 4}]

- base: [{name: saw, image: saw}, {name: fan, image: fan}]
  patch: [{name: fan, image: turbo}]
  result: [{name: saw, image: saw}, {name: fan, image: turbo}]
  cases:
  - name: A Deployment of a removed group merges
    frame: {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: mill},
      spec: {template: {spec: {containers: HERE}}}}
  - name: A CronJob of a removed version merges
    frame: {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: mill},
      spec: {jobTemplate: {spec: {template: {spec: {containers: HERE}}}}}}
  - name: An OpenShift DeploymentConfig merges
    frame: {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, metadata: {name: mill},
      spec: {template: {spec: {containers: HERE}}}}

- cases:
  - name: Lists of recent kinds merge
    frame: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: guard},
      spec: {variables: HERE}}
    base: [{name: size, expression: a}, {name: grain, expression: b}]
    patch: [{name: grain, expression: c}]
    result: [{name: size, expression: a}, {name: grain, expression: c}]
  - name: Metadata merges in a custom kind
    frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: HERE}
    base: {name: mill, finalizers: [w.test/cut], ownerReferences: [{uid: u1, name: yard}, {uid: u2, name: shed}]}
    patch: {name: mill, finalizers: [w.test/cut, w.test/oil], ownerReferences: [{uid: u2, name: barn}]}
    result: {name: mill, finalizers: [w.test/cut, w.test/oil],
      ownerReferences: [{uid: u1, name: yard}, {uid: u2, name: barn}]}
  - name: The user's key comes before a built-in one
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, volumeMounts: HERE}]}}
    entry: {mergeKeys: [{path: /spec/containers/*/volumeMounts, keys: [name]}]}
    base: [{name: logs, mountPath: /logs}]
    patch: [{name: logs, mountPath: /old}]
    result: [{name: logs, mountPath: /old}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A user's key may have several parts
    entry: {mergeKeys: [{path: /spec/bits, keys: [form, mm]}]}
    base: {bits: [{form: v, mm: 3, left: 1}, {form: v, mm: 6, left: 1}]}
    patch: {bits: [{form: v, mm: 6, left: 5}]}
    result: {bits: [{form: v, mm: 3, left: 1}, {form: v, mm: 6, left: 5}]}
  - name: A user's key may be nested, and new items go last
    entry: {mergeKeys: [{path: /spec/bits, keys: [tag.code]}]}
    base: {bits: [{tag: {code: a}, left: 1}]}
    patch: {bits: [{tag: {code: b}}]}
    result: {bits: [{tag: {code: a}, left: 1}, {tag: {code: b}}]}
  - name: A star in the path of a user's key is any key of a map
    entry: {mergeKeys: [{path: /spec/racks/*/bits, keys: [mm]}]}
    base: {racks: {top: {bits: [{mm: 3}]}, low: {bits: [{mm: 4}]}}}
    patch: {racks: {top: {bits: [{mm: 6}]}, low: {bits: [{mm: 8}]}}}
    result: {racks: {top: {bits: [{mm: 3}, {mm: 6}]}, low: {bits: [{mm: 4}, {mm: 8}]}}}
  - name: An item without the user's key is refused
    entry: {mergeKeys: [{path: /spec/bits, keys: [form]}]}
    base: {bits: [{form: v}]}
    patch: {bits: [{mm: 6}]}
    error: [bits, form]

- frame: {apiVersion: v1, kind: Service, metadata: {name: clock}, spec: {ports: HERE}}
  cases:
  - name: Of two ports with one number, the name says which is meant
    base: [{name: a, port: 1}, {name: b, port: 1}]
    patch: [{name: b, port: 1, targetPort: 2}]
    result: [{name: a, port: 1}, {name: b, port: 1, targetPort: 2}]
  - name: Of two ports with one number, a patch with neither name means both
    base: [{name: a, port: 1}, {name: b, port: 1}]
    patch: [{port: 1, targetPort: 2}]
    result: [{name: a, port: 1, targetPort: 2}, {name: b, port: 1, targetPort: 2}]
    warning: [duplicate-in-base]
  - name: A partial key does not fit an item that the same patch added
    entry: {options: {allowInvalid: true}}
    base: [{port: 9}]
    patch: [{port: 1, protocol: UDP}, {port: 1}]
    result: [{port: 1, protocol: UDP}, {port: 1}, {port: 9}]
  - name: A name does not renumber a port that the same patch added
    entry: {options: {allowInvalid: true}}
    base: [{port: 9}]
    patch: [{name: a, port: 1}, {name: a, port: 2}]
    result: [{name: a, port: 1}, {name: a, port: 2}, {port: 9}]
  - name: A long patch finds keys by value
    entry: {options: {allowInvalid: true}}
    base: [{name: a, port: 80}, {port: "90"}]
    patch: [{port: 0x50, targetPort: 2}, {port: 90, targetPort: 3}, {port: 1}, {port: 2}, {port: 3}, {port: 4},
      {port: 5}, {port: 6}]
    result: [{name: a, port: 80, targetPort: 2}, {port: "90", targetPort: 3}, {port: 1}, {port: 2}, {port: 3}, {port: 4}, {port: 5}, {port: 6}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A user's key of two parts lets a new item state only the second
    base: {peers: [{host: a, port: 1}]}
    patch: {peers: [{port: 2}]}
    entry: {mergeKeys: [{path: /spec/peers, keys: [host, port]}]}
    result: {peers: [{host: a, port: 1}, {port: 2}]}

- cases:
  - name: A first container needs no image, since there is no name that it could be a typo of
    entry: {options: {allowInvalid: true}}
    resources: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: []}}]
    patch: {spec: {containers: [{name: saw}]}}
    expected: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw}]}}]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: HERE}}
  base: [{name: saw, image: saw}]
  cases:
  - name: A container that takes the place of the only one needs no image
    entry: {options: {allowInvalid: true}}
    patch: [{name: saw, $patch: delete}, {name: drill}]
    result: [{name: drill}]
  - name: A container that the patch adds and deletes does not count against those that were there
    patch: [{name: plane, image: plane}, {name: plane, $patch: delete}, {name: drill}]
    error: [container-without-image, "only `saw`,"]
  - name: A new container with another version of an image that is there is a wrong name
    patch: [{name: mill, image: "docker.io/library/saw:2"}]
    error: [container-runs-same-image, "beside `saw`"]
  - name: A new container with that image and arguments of its own is added
    patch: [{name: mill, image: "saw:2", args: [--slow]}]
    result: [{name: mill, image: "saw:2", args: [--slow]}, {name: saw, image: saw}]
  - name: A second version of an image is added under allowOverwrite
    entry: {options: {allowOverwrite: true}}
    patch: [{name: mill, image: "saw:2"}]
    result: [{name: mill, image: "saw:2"}, {name: saw, image: saw}]
  - name: The port of a registry is no tag
    patch: [{name: mill, image: "saw:5000/mill"}]
    result: [{name: mill, image: "saw:5000/mill"}, {name: saw, image: saw}]

- cases:
  - name: A port matches by name first, and by number only among the ports that the patch does not name
    frame: {apiVersion: v1, kind: Service, metadata: {name: mill}, spec: {ports: HERE}}
    base: [{name: a, port: 80, targetPort: 1}, {name: b, port: 90, targetPort: 2}]
    patch: [{name: c, port: 80}, {name: a, port: 90}, {name: b, port: 91}]
    result: [{name: c, port: 80}, {name: a, port: 90, targetPort: 1}, {name: b, port: 91, targetPort: 2}]
  - name: A spread constraint that fits none matches by its topology key
    frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {topologySpreadConstraints: HERE}}
    base: [{topologyKey: rack, whenUnsatisfiable: DoNotSchedule, maxSkew: 1}]
    patch: [{topologyKey: rack, whenUnsatisfiable: ScheduleAnyway}]
    result: [{topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, maxSkew: 1}]
  - name: A directive inside the only item pairs it with the list's only item
    frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
    base: [{mm: 3, uses: [bowls]}]
    patch: [{uses: [cups, {$patch: append}]}]
    result: [{mm: 3, uses: [bowls, cups]}]
  - name: Two ports of one name do not take each other's place
    frame: {apiVersion: v1, kind: Service, metadata: {name: mill}, spec: {ports: HERE}}
    base: [{name: a, port: 80}]
    patch: [{name: a, port: 81}, {name: a, port: 82}]
    error: [item-fits-several]
