- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: HERE}
  base: {containers: [{name: saw, image: saw:1, env: [{name: RPM, value: "900"}]}, {name: fan, image: fan:1}], initContainers: [{name: oil, image: oil:1}]}
  cases:
  - name: At containers, a patch starts at each container and init container
    entry: {at: containers}
    ops: "image: {$expr: \"object.metadata.name + '/' + self\"}"
    result: {containers: [{name: saw, image: mill/saw:1, env: [{name: RPM, value: "900"}]}, {name: fan, image: mill/fan:1}], initContainers: [{name: oil, image: mill/oil:1}]}
  - name: When leaves out the containers where it is false
    entry: {at: containers, when: "self.name == 'fan'"}
    ops: "tty: true"
    result: {containers: [{name: saw, image: saw:1, env: [{name: RPM, value: "900"}]}, {name: fan, image: fan:1, tty: true}], initContainers: [{name: oil, image: oil:1}]}
  - name: An optional test leaves out the containers where it fails
    entry: {at: containers}
    ops: [{op: add, path: /tty, value: true}, {op: test, path: /name, value: oil, optional: true}]
    result: {containers: [{name: saw, image: saw:1, env: [{name: RPM, value: "900"}]}, {name: fan, image: fan:1}], initContainers: [{name: oil, image: oil:1, tty: true}]}
  - name: A name would rename every container
    entry: {at: containers}
    ops: "{name: saw, tty: true}"
    error: [container.name]
  - name: In a keyed list, self is the value in the item of that key, and the result is quoted as a written one
    patch: {containers: [{name: {$expr: "'s' + 'aw'"}, env: [{name: RPM, value: {$expr: "int(self) / size(container.name)"}}]}]}
    result: {containers: [{name: saw, image: saw:1, env: [{name: RPM, value: "300"}]}, {name: fan, image: fan:1}], initContainers: [{name: oil, image: oil:1}]}
  - name: In an operation, item is what the last selector or wildcard chose
    ops: [{op: add, path: /spec/containers/*/workingDir, value: {$expr: "'/' + item.name"}, when: "self == null && container.name != 'saw'"}]
    result: {containers: [{name: saw, image: saw:1, env: [{name: RPM, value: "900"}]}, {name: fan, image: fan:1, workingDir: /fan}], initContainers: [{name: oil, image: oil:1}]}
  - name: When chooses the items to remove
    ops: [{op: remove, path: /spec/containers/*, when: "has(self.env)"}]
    result: {containers: [{name: fan, image: fan:1}], initContainers: [{name: oil, image: oil:1}]}
  - name: A path may be missing where when is false
    ops: [{op: remove, path: /spec/containers/*/env/0, when: "has(container.env)"}, {op: remove, path: /spec/volumes/0, when: "has(object.spec.volumes)"}]
    result: {containers: [{name: saw, image: saw:1, env: []}, {name: fan, image: fan:1}], initContainers: [{name: oil, image: oil:1}]}
  - name: Object is the resource before the patch
    ops: [{op: remove, path: /spec/initContainers}, {op: add, path: /spec/hostname, value: {$expr: "object.spec.initContainers[0].name"}}]
    result: {containers: [{name: saw, image: saw:1, env: [{name: RPM, value: "900"}]}, {name: fan, image: fan:1}], hostname: oil}
  - name: A result must be valid
    patch: {restartPolicy: {$expr: "'never'"}}
    error: [invalid-result, Never]
  - name: An expression that fails is an error
    patch: {hostname: {$expr: object.spec.host}}
    error: [expression-failed, host]
  - name: A syntax error points into the expression
    entry: {when: "object.spec.a > > 1"}
    patch: {hostname: a}
    error: [bad-expression, character 17, "before `> 1`"]
  - name: A condition must be a boolean
    entry: {when: object.metadata.name}
    patch: {hostname: a}
    error: [expression-failed]
  - name: An expression with a comma needs quotes between braces
    patch: "{hostname: {$expr: max(a, b)}}"
    error: [bad-expression, quotes]
  - name: A typo of the key is refused
    ops: [{op: add, path: /spec/hostname, value: {$exp: "'a'"}}]
    error: ["write `$expr`"]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: In a string, self is the value in the document
    base: {saw.yaml: "rpm: 900\n"}
    patch: {saw.yaml: {rpm: {$expr: self / 2}}}
    result: {saw.yaml: "rpm: 450\n"}
  - name: A result is data, even if it looks like an expression
    base: {a: {$expr: "1 + 1"}}
    patch: {b: {$expr: object.spec.a}}
    result: {a: {$expr: "1 + 1"}, b: {$expr: "1 + 1"}}
  - name: In a merge patch and a strict one it is data
    base: {}
    spec: |
      patches:
      - {type: merge, patch: {spec: {a: {$expr: [1]}}}}
      - {options: {strict: true}, patch: [{op: add, path: /spec/b, value: {$expr: x}}]}
    result: {a: {$expr: [1]}, b: {$expr: x}}
  - name: Under kpt, an expression that changes its own result is refused
    host: kpt-render
    base: {rpm: 1}
    patch: {rpm: {$expr: self * 2}}
    error: [not-repeatable]
