- command: [apply, -c, config.yaml]
  resources: "kind: Kiln\n"
  patch: {heat: 900}
  cases:
  - {name: A missing input file, command: [apply, -c, config.yaml, kiln.yaml]}
  - {name: A folder as the config, command: [apply, -c, .]}
  - {name: Empty input, resources: "# nothing\n"}
  - {name: Input that is a scalar, resources: "Error, chart not found\n"}
  - {name: A tab, resources: "kind: Kiln\nspec:\n\theat: 1\n"}
  - {name: A Helm template, resources: "kind: Kiln\n{{- if .Values.hot }}\nheat: 1\n"}
  - {name: A merge conflict, resources: "kind: Kiln\n<<<<<<< ours\nheat: 1\n=======\nheat: 2\n>>>>>>> theirs\n"}
  - {name: A syntax error in a patch, patch: "heat: 900\n  hours: 2"}
  - name: Aliases that expand too far
    resources: |
      a: &a [1, 1, 1, 1, 1, 1, 1, 1, 1]
      b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a]
      c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b]
      d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c]
      e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d]
      f: [*e, *e, *e, *e, *e, *e, *e, *e, *e]
  - {name: A missing patch file, spec: "patches:\n- path: heat.yaml"}
  - {name: An empty patch file, spec: "patches:\n- path: heat.yaml", files: {heat.yaml: ""}}
  - {name: A patch under `path`, spec: "patches:\n- path: |\n    heat: 900"}
  - {name: A file outside the folder, spec: "patches:\n- path: ../heat.yaml"}
  - {name: A file that is no schema, spec: "schemas: [kiln.yaml]\npatches: []", files: {kiln.yaml: "kind: Kiln"}}
  - {name: No config, command: [], resources: "{apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}"}
  - {name: Two resources in one document, resources: "kind: Kiln\nheat: 1\nkind: Wheel\n"}
  - {name: A glued separator, resources: "kind: Kiln\n---# wheel\nkind: Wheel\n"}

- resources: "kind: Kiln\n"
  host: kpt-eval
  cases:
  - {name: A patch file outside kpt's package, spec: "patches:\n- path: heat.yaml", files: {heat.yaml: "heat: 900"}}
