- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {}
  cases:
  - name: Numbers and dates keep the patch's spelling
    patch: {mode: 0750, rev: 2.50, big: 4e2, hex: 0xFF, serial: 98765432109876543210, day: 2031-05-06}
    changed: [Lathe/mill]
    keeps: ["mode: 0750", "rev: 2.50", "big: 4e2", "hex: 0xFF", "serial: 98765432109876543210", "day: 2031-05-06"]
  - name: A JSON patch keeps every digit, in the base and in its values
    base: {old: 9007199254740993}
    ops: [{op: add, path: /spec/new, value: 9007199254740995}]
    changed: [Lathe/mill]
    keeps: ["old: 9007199254740993", "new: 9007199254740995"]
  - name: Quoted strings stay strings
    base: {a: text, b: 1, c: true}
    patch: {a: "0750", b: "4", c: "off", d: "null", e: "1_000", f: "0o17", g: "12:30"}
    result: {a: "0750", b: "4", c: "off", d: "null", e: "1_000", f: "0o17", g: "12:30"}
    keeps: ['"0o17"', '"12:30"']
  - name: A number or boolean over a string has the patch's type
    base: {rpm: "900", wet: "true"}
    patch: {rpm: 60, wet: false}
    result: {rpm: 60, wet: false}
  - name: A number over a string is quoted if reading would respell it
    base: {rev: v2, mode: rw, size: "1"}
    patch: {rev: 2.50, mode: 0750, size: 2.5}
    result: {rev: "2.50", mode: "0750", size: 2.5}
  - name: A JSON patch quotes such a number too
    base: {rev: v2}
    ops: [{op: replace, path: /spec/rev, value: 2.50}]
    result: {rev: "2.50"}
  - name: A plain yes or off follows the old value's type
    base: {wet: false, answer: maybe}
    patch: {wet: yes, answer: off}
    result: {wet: true, answer: "off"}
  - name: A plain on with no type to follow is refused
    patch: {lamp: on}
    error: [lamp, "true", '"on"']
  - name: A plain no in a JSON patch is refused alike
    ops: [{op: add, path: /spec/lamp, value: no}]
    error: ["false", '"no"']

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
  base: {name: saw}
  cases:
  - name: A number or boolean is quoted where a built-in type wants a string
    patch: {name: saw, args: [2.50, true], env: [{name: MODE, value: 0750}]}
    result: {name: saw, args: ["2.50", "true"], env: [{name: MODE, value: "0750"}]}
  - name: A JSON patch's values are quoted there too
    ops: [{op: add, path: /spec/containers/0/env/-, value: {name: REV, value: 2.50}}]
    result: {name: saw, env: [{name: REV, value: "2.50"}]}
  - name: Quantities and int-or-string fields keep a number
    base: {name: saw, resources: {limits: {cpu: 500m}}, livenessProbe: {tcpSocket: {port: web}}}
    patch: {name: saw, resources: {limits: {cpu: 2}}, livenessProbe: {tcpSocket: {port: 70}}}
    result: {name: saw, resources: {limits: {cpu: 2}}, livenessProbe: {tcpSocket: {port: 70}}}
  - name: A map where a string belongs is refused
    patch: {name: saw, env: [{name: MODE, value: {a: b}}]}
    error: [value, string]
  - name: A list where a string belongs is refused
    ops: [{op: add, path: /spec/containers/0/image, value: [saw]}]
    error: [image, string]
  - name: A plain yes or no follows the schema's type
    patch: {name: saw, tty: yes, env: [{name: WET, value: no}]}
    result: {name: saw, tty: true, env: [{name: WET, value: "no"}]}
  - name: A near miss of a real field is refused
    patch: {name: saw, imagePullPolcy: Never}
    error: [imagePullPolcy, imagePullPolicy]
  - name: A near miss is refused in a JSON patch too
    ops: [{op: add, path: /spec/containers/0/workingdir, value: /logs}]
    error: [workingdir, workingDir]
  - name: A field that belongs at another depth is refused
    patch: {name: saw, nodeSelector: {rack: r1}}
    error: [nodeSelector]
  - name: Any other unknown field is a warning, and its maps merge and its lists are replaced
    base: {name: saw, quantumBudget: {qubits: 4, gates: [a]}}
    patch: {name: saw, quantumBudget: {gates: [b, a]}}
    result: {name: saw, quantumBudget: {qubits: 4, gates: [b, a]}}
    warning: [quantumBudget]
  - name: An unknown field that the patch does not write is no concern
    base: {name: saw, imagePullPolcy: Never}
    patch: {name: saw, tty: true}
    result: {name: saw, imagePullPolcy: Never, tty: true}
  - name: A misspelt field can be removed
    base: {name: saw, imagePullPolcy: Never}
    patch: {name: saw, imagePullPolcy: null}
    result: {name: saw}

- resources: [{apiVersion: batch/v1, kind: CronJob, metadata: {name: sweep}}]
  cases:
  - name: A pod template in the wrong place of a CronJob is refused, with the right place
    patch: {spec: {template: {spec: {hostname: shed}}}}
    error: [template, jobTemplate]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: HERE}
  base: {name: mill, labels: {old: 7}}
  cases:
  - name: Labels and annotations that a patch writes are strings, in any kind
    patch: {name: mill, labels: {rev: 2.50, wet: no}, annotations: {scrape: true}}
    result: {name: mill, labels: {old: 7, rev: "2.50", wet: "no"}, annotations: {scrape: "true"}}
  - name: A map is no annotation
    patch: {name: mill, annotations: {note: {a: b}}}
    error: [note]

- resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: mill}}]
  expected: [{apiVersion: v1, kind: ConfigMap, metadata: {name: mill}, data: {mode: "488"}}]
  cases:
  - name: A number from an inline patch is quoted outside kustomize
    spec: {patches: [{patch: {data: {mode: 488}}}]}
  - name: A number from a patch in a string is quoted under kustomize
    host: kustomize
    patch: {data: {mode: 488}}

- resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: mill}}]
  host: kustomize
  cases:
  - name: A number from an inline patch is refused under kustomize, which may have rewritten it
    spec: {patches: [{patch: {data: {mode: 488}}}]}
    error: [mode]
  - name: A boolean from an inline patch is quoted under kustomize
    spec: {patches: [{patch: {data: {wet: true}}}]}
    expected: [{apiVersion: v1, kind: ConfigMap, metadata: {name: mill}, data: {wet: "true"}}]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, env: HERE}]}}
  cases:
  - name: A map over a string of a built-in type is told that a string is wanted
    base: [{name: A, value: a}]
    patch: [{name: A, value: {b: c}}]
    error: [string-wanted]
  - name: A map over a list is offered as its one item
    base: [{name: A}]
    patch: {name: B}
    error: [type-mismatch, "$patch: merge"]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A map over a string of a custom kind is a mismatch
    base: {note: text}
    patch: {note: {a: b}}
    error: [type-mismatch]

- frame: {apiVersion: v1, kind: Service, metadata: {name: clock}, spec: HERE}
  cases:
  - name: A string over a map is an error even where the map should be a string
    base: {type: {of: port}}
    patch: {type: NodePort}
    error: [type-mismatch]
