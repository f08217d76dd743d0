- resources:
  - {apiVersion: wood.test/v1, kind: Log, metadata: {name: oak}, spec: {bark: {thick: true}}}
  - {apiVersion: wood.test/v1, kind: Log, metadata: {name: ash}, spec: {bark: {thick: true}}}
  - {apiVersion: wood.test/v1, kind: Log, metadata: {name: elm}, spec: {bark: {thick: true}}}
  cases:
  - name: One error undoes every patch of the run
    spec: &late-error |
      patches:
      - patch: {spec: {mm: 3}}
      - {target: {name: ash}, patch: {$patch: delete}}
      - {target: {name: elm}, patch: [{op: remove, path: /spec/knot}]}
    error: [knot]
    results: [knot, "name: elm"]
  - name: On a plain stream an error leaves stdout empty
    command: [config.yaml]
    spec: *late-error
    error: [knot]
  - name: Every error of a run is reported
    spec: |
      patches:
      - {target: {name: oak}, patch: [{op: remove, path: /spec/knot}]}
      - {target: {name: birch}, patch: {spec: {mm: 3}}}
      - {target: {name: oak}, patch: [{op: add, path: /spec/bark, value: {moss: true}}]}
    error: [knot, birch, thick]
    results: [knot, birch, thick]
    messages: 3
  - name: Every error of one strategic patch is reported
    entry: {target: {name: oak}}
    patch: {spec: {bark: [moss], lamp: on}}
    error: [bark, lamp]
    messages: 2
  - name: Every error of a config is reported
    spec: |
      patches:
      - {taget: {name: oak}, patch: {spec: {mm: 3}}}
      - {path: absent.yaml}
      - {target: {name: "("}, patch: {spec: {mm: 3}}}
      - patch: [{op: add, path: spec/mm, value: 3}]
    error: [taget, absent.yaml, name, /spec/mm]
    messages: 4
  - name: An error that many resources share is reported once
    ops: [{op: remove, path: /spec/knot}]
    error: [knot, oak]
    messages: 1
  - name: A warning that many resources share is reported once
    ops: [{op: replace, path: /spec/knot, value: none}]
    changed: [Log/oak, Log/ash, Log/elm]
    warning: [knot]
    messages: 1
  - name: The first four lines name the patch, its file and line, the resource, the field and the fix
    files:
      moss.yaml: |
        # Grow some moss.
        - {op: add, path: /spec/bark, value: {moss: true}}
    spec: {patches: [{patch: {spec: {mm: 3}}}, {target: {name: ash}, path: moss.yaml}]}
    error: []
    opening: [patch 2, "moss.yaml:2", Log, ash, bark, "op: merge"]
  - name: A patch inside a config file is placed by that file's line
    command: [apply, -c, config.yaml]
    config: |
      apiVersion: krm-patch.dev/v1
      kind: Patches
      spec:
        patches:
        - patch: |
            - {op: add, path: /spec/mm, value: 3}
            - {op: remove, path: /spec/knot}
    error: []
    opening: [patch 1, "config.yaml:7"]
  - name: The results list what each patch changed
    spec: |
      patches:
      - {target: {name: oak}, patch: {spec: {girth: 3}}}
      - {target: {name: elm}, patch: [{op: remove, path: /spec/bark}]}
    changed: [Log/oak, Log/elm]
    results: ["severity: info", "name: oak", girth, "name: elm", bark]
    hides: ["name: ash"]
  - name: File names that kustomize invents are not shown
    host: kustomize
    resources:
    - {apiVersion: wood.test/v1, kind: Log,
      metadata: {name: oak, annotations: {internal.config.kubernetes.io/path: log_oak.yaml}}}
    ops: [{op: remove, path: /spec}]
    error: [oak]
    hides: [log_oak.yaml]

- command: [config.yaml]
  patch: {spec: {mm: 3}}
  cases:
  - name: Empty input is an error
    resources: ""
    error: [empty]
  - name: Input that is not YAML is an error
    resources: "kind: [Log"
    error: []
  - name: A document that is no resource is an error
    resources: "just some words\n"
    error: [resource]
  - name: Empty input is an error for a function too
    command: []
    resources: ""
    error: [empty]
  - name: A plain stream with no config is an error
    command: []
    resources: [{apiVersion: wood.test/v1, kind: Log, metadata: {name: oak}}]
    error: [config]
  - name: Aliases that expand without measure are refused
    resources: &laughs |
      apiVersion: wood.test/v1
      kind: Log
      metadata: {name: oak}
      a: &a [ring, ring, ring, ring, ring, ring, ring, ring]
      b: &b [*a, *a, *a, *a, *a, *a, *a, *a]
      c: &c [*b, *b, *b, *b, *b, *b, *b, *b]
      d: &d [*c, *c, *c, *c, *c, *c, *c, *c]
      e: &e [*d, *d, *d, *d, *d, *d, *d, *d]
      f: &f [*e, *e, *e, *e, *e, *e, *e, *e]
      g: &g [*f, *f, *f, *f, *f, *f, *f, *f]
    error: [alias]
  - name: Such aliases are refused in a patch too
    resources: [{apiVersion: wood.test/v1, kind: Log, metadata: {name: oak}}]
    patch: *laughs
    error: [alias]

- resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak, annotations: {config.kubernetes.io/local-config: "true"}}}]
  expected: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}]
  host: kustomize
  cases:
  - name: local-config is the user's annotation, and goes when a JSON patch removes all annotations
    ops: [{op: remove, path: /metadata/annotations}]
  - name: local-config goes when a merge removes all annotations
    patch: {metadata: {annotations: null}}

- resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}]
  entry: {target: {kind: Lathe}}
  patch: {spec: {rpm: 60}}
  cases:
  - {name: The flag makes a warning fail a function, args: [--deny-warnings], error: [matches-nothing]}
  - {name: The flag makes a warning fail apply, command: [apply, -c, config.yaml, --deny-warnings], error: [matches-nothing]}
  - {name: The flag makes a warning fail diff, command: [diff, -c, config.yaml, --deny-warnings], error: [matches-nothing]}
  - {name: The flag does not fail a run with no warning, args: [--deny-warnings], entry: {}, patch: {data: {a: b}}, changed: [ConfigMap/oak]}
  - name: denyWarnings on a patch makes its warning fail the run
    entry: {target: {kind: Lathe}, options: {denyWarnings: true}}
    error: [matches-nothing]
  - name: denyWarnings on one patch leaves another's warning alone
    spec: {patches: [{target: {kind: Lathe}, patch: {a: b}}, {patch: {data: {a: b}}, options: {denyWarnings: true}}]}
    changed: [ConfigMap/oak]
    warning: [matches-nothing]
  - name: denyWarnings in the spec covers the config's own warnings
    spec: {options: {denyWarnings: true}, mergeKeys: [{path: /a, keys: [b]}], patches: []}
    error: [unused-merge-keys]
  - name: A patch may opt out of the spec's denyWarnings
    spec: {options: {denyWarnings: true}, patches: [{target: {kind: Lathe}, patch: {a: b}, options: {denyWarnings: false}}]}
    unchanged: true
    warning: [matches-nothing]
