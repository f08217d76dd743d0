# One case for each difference in docs/comparison.md. `base`, `patch` and both results stand at HERE in the frame.
# A result of `error` means that the run fails. Each patch has the target `name: vat`, unless `target` says otherwise.
- frame: "{apiVersion: v1, kind: Pod, metadata: {name: vat}, spec: HERE}"
  cases:
  - name: Editing an item of a list
    base: {initContainers: [{name: soak}, {name: dye}]}
    patch: {initContainers: [{name: dye, image: blue}]}
    kustomize: {initContainers: [{name: dye, image: blue}, {name: soak}]}
    ours: {initContainers: [{name: soak}, {name: dye, image: blue}]}
  - name: An item without its key
    base: {containers: [{name: dye}]}
    patch: {containers: [{image: blue}]}
    kustomize: {containers: []}
    ours: error
  - name: A new container without an image
    base: {containers: [{name: dye}]}
    patch: {containers: [{name: die, tty: true}]}
    kustomize: {containers: [{name: die, tty: true}, {name: dye}]}
    ours: error
  - name: A blank value that the patch does not name
    base: {volumes: [{name: pot, emptyDir: }]}
    patch: {hostname: vat}
    kustomize: {volumes: [{name: pot}], hostname: vat}
    ours: {volumes: [{name: pot, emptyDir: null}], hostname: vat}
  - name: Another source for a volume or variable
    base: {volumes: [{name: pot, emptyDir: {}}]}
    patch: {volumes: [{name: pot, configMap: {name: hues}}]}
    kustomize: {volumes: [{name: pot, emptyDir: {}, configMap: {name: hues}}]}
    ours: {volumes: [{name: pot, configMap: {name: hues}}]}
  - name: A keyed list newer than Kubernetes 1.21
    base: {schedulingGates: [{name: wool}]}
    patch: {schedulingGates: [{name: heat}]}
    kustomize: {schedulingGates: [{name: heat}]}
    ours: {schedulingGates: [{name: heat}, {name: wool}]}
  - name: "`$patch` in a list with no key"
    base: {tolerations: [{key: wet}]}
    patch: {tolerations: [{key: hot}, {$patch: replace}]}
    kustomize: {tolerations: [{key: hot}, {$patch: replace}]}
    ours: {tolerations: [{key: hot}]}
  - name: "`$retainKeys` and its relatives"
    base: {securityContext: {runAsUser: 1, fsGroup: 2}}
    patch: {securityContext: {$retainKeys: [fsGroup]}}
    kustomize: {securityContext: {runAsUser: 1, fsGroup: 2, $retainKeys: [fsGroup]}}
    ours: {securityContext: {fsGroup: 2}}
  - name: "`$patch: replace` on one item"
    base: {containers: [{name: dye, image: red, tty: true}]}
    patch: {containers: [{name: dye, image: blue, $patch: replace}]}
    kustomize: {containers: [{name: dye, image: red, tty: true}]}
    ours: {containers: [{name: dye, image: blue}]}
  - name: A misspelt field of a built-in kind
    base: {hostname: vat}
    patch: {hostName: tub}
    kustomize: {hostname: vat, hostName: tub}
    ours: error
  - name: A key twice in a patch
    base: {hostname: vat}
    patch: {hostname: tub, hostname: pot}
    kustomize: {hostname: tub}
    ours: error
  - name: A target's name that matches nothing
    target: {name: tub}
    base: {hostname: vat}
    patch: {hostname: tub}
    kustomize: {hostname: vat}
    ours: error
  - name: A patch with a `target` and no header
    base: {hostname: vat}
    text: "spec: {hostname: tub}"
    kustomize: error
    ours: {hostname: tub}
  - name: "`add` over a map or list"
    base: {nodeSelector: {floor: wet}}
    text: "- {op: add, path: /spec/nodeSelector, value: {wall: dry}}"
    kustomize: {nodeSelector: {wall: dry}}
    ours: error
  - name: "`add` under a missing parent that the schema knows"
    base: {}
    text: "- {op: add, path: /spec/nodeSelector/wall, value: dry}"
    kustomize: error
    ours: {nodeSelector: {wall: dry}}
  - name: "`add` without a `value`"
    base: {}
    text: "- {op: add, path: /spec/hostname}"
    kustomize: {hostname: null}
    ours: error
  - name: "`copy` from a missing key"
    base: {}
    text: "- {op: copy, from: /spec/subdomain, path: /spec/hostname}"
    kustomize: {hostname: null}
    ours: error
  - name: A pointer without its first `/`
    base: {}
    text: "- {op: add, path: template/spec/hostname, value: tub}"
    kustomize: {hostname: tub}
    ours: error
  - name: A second document of operations
    base: {}
    text: "- {op: add, path: /spec/hostname, value: tub}\n---\n- {op: add, path: /spec/subdomain, value: mill}"
    kustomize: {hostname: tub}
    ours: {hostname: tub, subdomain: mill}

- frame: "{apiVersion: v1, kind: Pod, metadata: {name: vat}, spec: {containers: [{name: dye, env: HERE}]}}"
  cases:
  - name: A new variable that uses `$(OTHER)`
    base: [{name: HUE, value: red}]
    patch: [{name: TINT, value: $(HUE)}]
    kustomize: [{name: TINT, value: $(HUE)}, {name: HUE, value: red}]
    ours: [{name: HUE, value: red}, {name: TINT, value: $(HUE)}]
  - name: A repeated variable that the patch does not name
    base: [{name: HUE, value: red}, {name: HUE, value: $(HUE)dish}]
    patch: [{name: HEAT, value: low}]
    kustomize: [{name: HEAT, value: low}, {name: HUE, value: $(HUE)dish}]
    ours: [{name: HEAT, value: low}, {name: HUE, value: red}, {name: HUE, value: $(HUE)dish}]
  - name: A number where a string is wanted
    base: [{name: HEAT, value: low}]
    patch: [{name: HEAT, value: 40}]
    kustomize: [{name: HEAT, value: 40}]
    ours: [{name: HEAT, value: "40"}]

- frame: "{apiVersion: v1, kind: Service, metadata: {name: vat}, spec: {ports: HERE}}"
  cases:
  - name: "A port with `protocol: TCP` on one side only"
    base: [{port: 70, protocol: TCP, name: tap}]
    patch: [{port: 70, name: drain}]
    kustomize: [{port: 70, protocol: TCP, name: tap}]
    ours: [{port: 70, protocol: TCP, name: drain}]
  - name: A port with a known name and a new number
    base: [{port: 70, name: tap}]
    patch: [{port: 71, name: tap}]
    kustomize: [{port: 71, name: tap}, {port: 70, name: tap}]
    ours: [{port: 71, name: tap}]
  - name: A number over a quoted string
    base: [{port: 70, targetPort: "tap"}]
    patch: [{port: 70, targetPort: 8080}]
    kustomize: [{port: 70, targetPort: "8080"}]
    ours: [{port: 70, targetPort: 8080}]

- frame: "{apiVersion: example.com/v1, kind: Vat, metadata: {name: vat}, spec: HERE}"
  cases:
  - name: "`env` or containers in a custom kind"
    base: {env: [{name: HUE, value: red}]}
    patch: {env: [{name: HEAT, value: low}]}
    kustomize: {env: [{name: HEAT, value: low}]}
    ours: {env: [{name: HUE, value: red}, {name: HEAT, value: low}]}
  - name: A list with no key, or a text of several lines
    base: {baths: [{name: soak}, {name: rinse}]}
    patch: {baths: [{name: soak, hours: 2}]}
    kustomize: {baths: [{name: soak, hours: 2}]}
    ours: error
  - name: A plain `yes` with no known type
    base: {}
    text: "- {op: add, path: /spec/stir, value: yes}"
    kustomize: {stir: true}
    ours: error

- frame: "{apiVersion: example.com/v1, kind: Vat, HERE}"
  cases:
  - name: "`finalizers` in a custom kind"
    base: "metadata: {name: vat, finalizers: [drain]}"
    patch: "metadata: {name: vat, finalizers: [rinse]}"
    kustomize: "metadata: {name: vat, finalizers: [rinse]}"
    ours: "metadata: {name: vat, finalizers: [drain, rinse]}"
  - name: "`null` for a label, with a `target`"
    base: "metadata: {name: vat, labels: {hue: red, heat: low}}"
    patch: "metadata: {name: vat, labels: {hue: null}}"
    kustomize: "metadata: {name: vat, labels: {hue: 'null', heat: low}}"
    ours: "metadata: {name: vat, labels: {heat: low}}"
  - name: A header without the resource's namespace
    target: none
    base: "metadata: {name: vat, namespace: mill}"
    patch: "metadata: {name: vat}, hue: red"
    kustomize: error
    ours: "metadata: {name: vat, namespace: mill}, hue: red"

- frame: "apiVersion: v1\nkind: Pod\nmetadata: {name: vat}\nspec: HERE"
  cases:
  - name: A blank field in a `target`
    target: "{name: ''}"
    base: {hostname: vat}
    patch: {hostname: tub}
    kustomize: {hostname: tub}
    ours: error
  - name: A JSON patch with no `target`
    target: none
    base: {hostname: vat}
    text: "- {op: replace, path: /spec/hostname, value: tub}"
    kustomize: error
    ours: {hostname: tub}
  - name: "`- $patch: delete` beside other items"
    base: {volumes: [{name: pot}]}
    patch: {volumes: [{$patch: delete}, {name: pan}]}
    kustomize: {}
    ours: error

- frame: "apiVersion: example.com/v1\nkind: Vat\nmetadata: {name: vat}\nHERE"
  cases:
  - name: A merge key in a line comment
    base: |
      baths: # {"type": "array", "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"}
      - name: soak
    patch: "baths: [{name: rinse}]"
    kustomize: "baths: [{name: rinse}, {name: soak}]"
    ours: error
