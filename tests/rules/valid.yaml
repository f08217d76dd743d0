# What the schemas of built-in kinds refuse.
- frame: {apiVersion: apps/v1, kind: Deployment, metadata: {name: mill}, spec: HERE}
  base: {replicas: 1}
  cases:
  - {name: A word for a number, patch: {replicas: three}, error: [schema-mismatch, an integer]}
  - {name: A fraction for an integer, patch: {replicas: 1.5}, error: [an integer]}
  - {name: A whole number with a point is an integer, patch: {replicas: 2.0}, result: {replicas: 2}}
  - {name: An integer beyond 32 bits, patch: {replicas: 3000000000}, error: [32-bit]}
  - {name: A boolean in quotes, patch: {paused: "true"}, error: ["write `true`, without quotes"]}
  - {name: A number with a leading zero is not unquoted, patch: {replicas: "010"}, error: [write a value of that type]}
  - {name: A scalar for a map, patch: {strategy: Recreate}, error: [a map]}
  - {name: An empty string is no value for an enum, patch: {strategy: {type: ""}}, changed: [Deployment/mill]}
  - {name: An error by a bundled schema names the way to a newer one, patch: {strategy: {type: Canary}}, error: ["`schemas`"]}
  - {name: A placeholder has any type, patch: {replicas: "${N}", strategy: "{{ .Values.strategy }}"}, changed: [Deployment/mill]}
  - {name: A label directly in a selector, patch: {selector: {app: mill}}, error: ["under `matchLabels`"]}
  - {name: A label directly in metadata, patch: {template: {metadata: {team: a}}}, error: ["under `labels` or `annotations`"]}
  - {name: No newer cluster has a field with a slash, patch: {wood.test/cut: a}, error: [misspelt-field]}
  - {name: Status is not checked, ops: [{op: add, path: /status, value: {replicas: many}}], changed: [Deployment/mill]}

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
  base: {name: saw, image: saw}
  cases:
  - {name: A quantity may be a number, patch: {name: saw, resources: {limits: {cpu: 0.5, memory: 1e9}}}, changed: [Pod/mill]}
  - {name: A quantity in lower case, patch: {name: saw, resources: {limits: {memory: 1gi}}}, error: ["write `1Gi`"]}
  - {name: An empty string does not set a required field, patch: {name: saw, envFrom: [], env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: ""}}}]}, error: ["`key`: Required"]}
  - name: A field that only OpenAPI calls required may be left out
    patch: {name: saw, livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Host}]}}}
    changed: [Pod/mill]
  - name: A misspelt field is one error, not also the lack of the real one
    patch: {name: saw, livenessProbe: {httpget: {port: 80}}}
    error: ["write `httpGet`"]
    messages: 1
  - name: No field is to be moved to the resource's identity
    patch: {name: saw, envFrom: [{secretRef: {name: a, namespace: b}}]}
    error: [misspelt-field, leave it out]
  - name: A value that is copied is checked where it arrives
    ops: [{op: copy, from: /spec/containers/0/image, path: /spec/containers/0/imagePullPolicy}]
    error: [Unsupported value]
  - name: An enum has the values of the newest Kubernetes
    ops: [{op: add, path: /spec/tolerations, value: [{key: heat, operator: Gt, value: "9"}]}]
    changed: [Pod/mill]

- frame: {apiVersion: v1, kind: Secret, metadata: {name: safe}, data: HERE}
  base: {a: YQ==}
  cases:
  - {name: Plain text in a Secret's data is refused and not shown, patch: {b: hush-hush}, error: [stringData], hides: [hush]}
  - {name: Base64 may have line breaks, patch: {b: "YWJj\nZGVm\n"}, changed: [Secret/safe]}
  - {name: Base64 needs its padding, patch: {b: YQ}, error: [base64]}
  - {name: SOPS ciphertext passes, patch: {b: "ENC[AES256_GCM,data:x,type:str]"}, changed: [Secret/safe]}

# Which faults are new.
- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: HERE}}
  base: [{name: saw, image: saw, imagePullPolicy: always}, {name: fan, image: fan}]
  cases:
  - {name: A fault of the input does not count, patch: [{name: saw, image: "saw:2"}], changed: [Pod/mill]}
  - {name: Nor when its item shifts, patch: [{name: new, image: new}], changed: [Pod/mill]}
  - {name: Nor when its item is moved, ops: [{op: move, from: /spec/containers/0, path: /spec/containers/1}], changed: [Pod/mill]}
  - {name: Nor when its item is renamed, ops: [{op: replace, path: /spec/containers/0/name, value: axe}], changed: [Pod/mill]}
  - name: Nor when its item moves to another list
    ops: [{op: add, path: /spec/initContainers, value: []}, {op: move, from: /spec/containers/0, path: /spec/initContainers/0}]
    changed: [Pod/mill]
  - name: Nor when its list is written again
    patch: [{$patch: replace}, {name: fan, image: "fan:2"}, {name: saw, image: saw, imagePullPolicy: always}]
    changed: [Pod/mill]
  - name: The same fault in a new item counts, and is reported there
    patch: [{name: new, image: new, imagePullPolicy: always}]
    error: ["[name=new]"]
    messages: 1
  - name: Mending a fault does not excuse it in another item
    patch: [{name: saw, imagePullPolicy: Always}, {name: fan, imagePullPolicy: always}]
    error: ["[name=fan]"]
  - {name: Another wrong value in the same field counts, patch: [{name: saw, imagePullPolicy: never}], error: ["write `Never`"]}

- resources: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: mill}}]
  cases:
  - {name: An input with no spec lacks all that a spec requires, patch: {spec: {replicas: 2}}, changed: [Deployment/mill]}

- resources: [{apiVersion: apps/v1beta1, kind: Deployment, metadata: {name: mill}, spec: {template: {spec: {containers: [{name: saw, image: saw}]}}}}]
  cases:
  - name: After a change of apiVersion, all faults count, against the patch that changed it
    spec: {patches: [{patch: {spec: {replicas: 2}}}, {patch: [{op: replace, path: /apiVersion, value: apps/v1}]}, {patch: {spec: {paused: true}}}]}
    error: [patch 2, "`selector`: Required"]

- resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: mill, annotations: {config.kubernetes.io/local-config: "true"}}}]
  cases:
  - {name: Local config need not be valid, patch: {data: {"no spaces": a}}, changed: [ConfigMap/mill]}
  - {name: Local config may have no misspelt field, patch: {dataa: {a: b}}, error: [misspelt-field]}

# Which patch is to blame.
- resources: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, image: saw}]}}]
  cases:
  - name: A later patch may mend what an earlier one breaks
    spec:
      patches:
      - patch: {spec: {containers: [{name: saw, volumeMounts: [{name: logs, mountPath: /logs}]}]}}
      - patch: {spec: {volumes: [{name: logs, emptyDir: {}}]}}
    changed: [Pod/mill]
  - name: A fault that comes back is blamed on its return
    spec:
      patches:
      - {options: {allowInvalid: true}, patch: {spec: {containers: [{name: saw, volumeMounts: [{name: logs, mountPath: /logs}]}]}}}
      - patch: {spec: {volumes: [{name: logs, emptyDir: {}}]}}
      - patch: {spec: {volumes: null}}
      - patch: {spec: {containers: [{name: fan, image: fan}]}}
    error: [patch 3, "[name=saw]"]
  - name: A value is blamed on the patch that wrote it, though its item has shifted
    spec:
      patches:
      - patch: {spec: {containers: [{name: saw, imagePullPolicy: always}]}}
      - patch: {spec: {containers: [{name: fan, image: fan}]}}
    error: [patch 1, "[name=saw]"]
  - name: allowInvalid covers its own patch while others change the resource
    spec:
      patches:
      - {options: {allowInvalid: true}, patch: {spec: {hostNetwrk: true, containers: [{name: saw, volumeMounts: [{name: logs, mountPath: /logs}]}]}}}
      - patch: {spec: {containers: [{name: fan, image: fan}, {name: saw, image: "saw:2"}]}}
    changed: [Pod/mill]
  - name: allowInvalid does not cover the same fault of another patch
    spec:
      patches:
      - {options: {allowInvalid: true}, patch: {spec: {containers: [{name: a, image: a, volumeMounts: [{name: logs, mountPath: /logs}]}]}}}
      - patch: {spec: {containers: [{name: b, image: b, volumeMounts: [{name: logs, mountPath: /logs}]}]}}
    error: [patch 2, "[name=b]"]
    messages: 1
  - name: allowInvalid on a later patch does not cover an earlier one
    spec:
      patches:
      - patch: {spec: {containers: [{name: saw, volumeMounts: [{name: logs, mountPath: /logs}]}]}}
      - {options: {allowInvalid: true}, patch: {spec: {hostname: mill}}}
    error: [patch 1]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, image: saw, HERE}]}}
  base: ""
  cases:
  - name: A word where a list is wanted gets its brackets
    ops: [{op: add, path: /spec/containers/0/args, value: --wet}]
    error: [schema-mismatch, 'value: [--wet]}']
  - name: A list of one where a boolean is wanted loses its brackets
    ops: [{op: add, path: /spec/containers/0/tty, value: [true]}]
    error: [schema-mismatch, 'value: true}']
  - name: A misspelt field is corrected in the pointer
    ops: [{op: add, path: /spec/containers/0/workinDir, value: /mill}]
    error: [misspelt-field, /spec/containers/0/workingDir]
  - name: A field that stands one level too high is moved down
    patch: "runAsUser: 1000"
    error: [corrected patch, securityContext]
  - name: A label's value starts with a letter or digit
    ops: [{op: add, path: /metadata/labels, value: {wood: -oak}}]
    error: [invalid-result, at each end]
  - name: A lone dollar sign is no placeholder
    ops: [{op: add, path: /metadata/labels, value: {wood: $oak}}]
    error: [invalid-result, at each end]
