- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: Substitute replaces each match, and its anchors are a line's ends
    base: {a: "rpm 900;\r\nmm 3;\r\n"}
    ops: |
      - {op: substitute, path: /spec/a, find: '^(\w+) (?<n>\d+);$', value: '$1st=${n}$$ $(X)'}
    result: {a: "rpmst=900$ $(X)\r\nmmst=3$ $(X)\r\n"}
  - name: No line starts after the last line end
    base: {a: "x\nz\n"}
    ops: [{op: substitute, path: /spec/a, find: ^, value: "# "}]
    result: {a: "# x\n# z\n"}
  - name: A reference to no group is refused
    base: {a: x}
    ops: [{op: substitute, path: /spec/a, find: x, value: $HOME}]
    error: ["`HOME`", "`$$`"]
  - name: A pattern that does not compile is refused
    base: {a: x}
    ops: [{op: substitute, path: /spec/a, find: "(", value: z}]
    error: [regular expression]
  - name: No match is refused
    base: {a: x}
    ops: [{op: substitute, path: /spec/a, find: z, value: x}]
    error: [finds-nothing, optional]
  - name: No match is fine if it is optional
    base: {a: x}
    ops: [{op: substitute, path: /spec/a, find: z, value: x, optional: true}]
    unchanged: true
  - name: Under a wildcard, one match is enough
    base: {args: [--rpm=900, --wet]}
    ops: [{op: substitute, path: /spec/args/*, find: "900", value: 450}]
    result: {args: [--rpm=450, --wet]}
  - name: Under kpt, the last render may have replaced the match
    host: kpt-render
    base: {a: oak}
    ops: [{op: substitute, path: /spec/a, find: oak, value: ash}]
    result: {a: ash}
  - name: Under kpt, a substitution that matches its own result is refused
    host: kpt-render
    base: {a: oak}
    ops: [{op: substitute, path: /spec/a, find: ^, value: red-}]
    error: [not-repeatable]
  - name: Substitute edits only strings
    base: {a: 900}
    ops: [{op: substitute, path: /spec/a, find: "9", value: "4"}]
    error: [not-text, a number]
  - name: Append and prepend add a part once
    base: {a: "oak, ash", b: "-Xmx1g\n", c: "oak,"}
    ops: |
      - {op: append, path: /spec/a, separator: ",", value: ash}
      - {op: prepend, path: /spec/a, separator: ", ", value: as}
      - {op: append, path: /spec/b, separator: " ", value: -Dwet}
      - {op: append, path: /spec/c, separator: ",", value: 9}
    result: {a: "as, oak, ash", b: "-Xmx1g -Dwet\n", c: "oak,9"}
  - name: Without a separator they add whole lines, once, with the text's line ends
    base: {a: "cut\r\nsand\r\n", b: "cut\nsand"}
    ops: |
      - {op: append, path: /spec/a, value: "oil\nwax\n"}
      - {op: append, path: /spec/a, value: "sand\noil"}
      - {op: prepend, path: /spec/b, value: cu}
      - {op: append, path: /spec/b, value: "wax\n"}
    result: {a: "cut\r\nsand\r\noil\r\nwax\r\n", b: "cu\ncut\nsand\nwax"}
  - name: One line needs a separator
    base: {a: "oak,ash"}
    ops: [{op: append, path: /spec/a, value: elm}]
    error: [needs-separator, 'separator: ","']
  - name: They set a value that is missing
    base: {c: null}
    ops: [{op: append, path: /spec/a, separator: " ", value: -v}, {op: prepend, path: /spec/b, value: [1]}, {op: append, path: /spec/c, value: x}]
    result: {a: -v, b: [1], c: x}
  - name: On a list they add items, as the directives do
    base: {args: [--set, a], woods: [oak]}
    ops: [{op: append, path: /spec/args, value: [--set, b]}, {op: append, path: /spec/args, value: [--set, b]}, {op: prepend, path: /spec/woods, value: ash}]
    result: {args: [--set, a, --set, b], woods: [ash, oak]}
  - name: They add items to a list in a string
    base: {roles: "- a # first\n"}
    ops: [{op: append, path: /spec/roles, value: [b]}]
    result: {roles: "- a # first\n- b\n"}

  - name: Brackets in a row must all fit, and a difference needs the field
    base: {l: [{name: a, v: 1}, {name: a, v: 2}, {name: b}, {v: 3}]}
    ops: [{op: add, path: "/spec/l/[name=a][v=2]/w", value: 1}, {op: add, path: "/spec/l/[name!=a]/w", value: 2}]
    result: {l: [{name: a, v: 1}, {name: a, v: 2, w: 1}, {name: b, w: 2}, {v: 3}]}
  - name: With all, a selector may fit several
    base: {l: [{k: a}, {k: b}, {k: a}, {k: a}, {k: c}]}
    ops: [{op: remove, path: "/spec/l/[k=a]", all: true}]
    result: {l: [{k: b}, {k: c}]}
  - name: In a map, a selector chooses keys
    base: {m: {wood.test/a: 1, wood.test/b: 2, c: 3}}
    ops: [{op: remove, path: "/spec/m/[^=wood.test/]", all: true}]
    result: {m: {c: 3}}
  - name: Several keys need all too
    base: {m: {a1: 1, a2: 2}}
    ops: [{op: remove, path: "/spec/m/[^=a]"}]
    error: [selector-fits-several, "all: true"]
  - name: Another tool's selector is refused with ours, also where the path is optional
    base: {l: [{a: x, b: z}], m: {wood.test/a: 1, wood.test/b: 2}}
    ops: |
      - {op: add, path: "/spec/l/[a=x,b=z]/c", value: 1, optional: true}
      - {op: add, path: "/spec/l/[a:x]/c", value: 1, optional: true}
      - {op: add, path: "/spec/l[0]/c", value: 1, optional: true}
      - {op: remove, path: "/spec/m/wood.test~1*", optional: true}
      - {op: remove, path: "/spec/gone/[a:x]", optional: true}
    error: ["/spec/l/[a=x][b=z]/c", "/spec/l/[a=x]/c", /spec/l/0/c, "`[^=wood.test/]`"]
    messages: 5
  - name: A new key may look like one
    base: {m: {}}
    ops: [{op: add, path: "/spec/m/wood.test~1*", value: 1}]
    result: {m: {wood.test/*: 1}}

  - name: A map at a string merges into the document that it holds
    base: {saw.yaml: "rpm: 900 # top\nbelt: flat\n", saw.toml: "rpm = 900\n"}
    patch: {saw.yaml: {rpm: 450}, saw.toml: {wet: true}}
    result: {saw.yaml: "rpm: 450 # top\nbelt: flat\n", saw.toml: "rpm = 900\nwet = true\n"}
  - name: The lists in that document lose nothing either
    base: {saw.yaml: "woods: [oak]\n"}
    patch: {saw.yaml: {woods: [ash]}}
    error: [list-would-lose, oak]
  - name: One line of text is no document to merge into
    base: {note: "hint: dry"}
    patch: {note: {a: 1}}
    error: [type-mismatch]

- resources: [{apiVersion: v1, kind: Secret, metadata: {name: safe}, data: {hosts: b2FrLGh1c2g=}}]
  cases:
  - name: A Secret's data is decoded on the way in and encoded on the way out
    ops: [{op: substitute, path: /data/hosts, find: oak, value: ash}, {op: append, path: /data/hosts, separator: ",", value: elm}, {op: append, path: /data/new, value: elm}]
    expected: [{apiVersion: v1, kind: Secret, metadata: {name: safe}, data: {hosts: YXNoLGh1c2gsZWxt, new: ZWxt}}]

- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {saw.yaml: "host: oak\n"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
  - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}}
  entry: {target: {kind: Lathe}}
  cases:
  - name: Copy reads from its source
    ops: [{op: copy, source: {kind: ConfigMap, name: a}, from: /data/saw.yaml/host, path: /host}]
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {saw.yaml: "host: oak\n"}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
    - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, host: oak}
  - name: A source must not fit several
    ops: [{op: copy, source: {kind: ConfigMap}, from: /data, path: /host}]
    error: [source-is-not-one, ConfigMap a, ConfigMap b]
  - name: A source must fit one, even if the path is optional
    ops: [{op: copy, source: {name: c}, from: /data, path: /host, optional: true}]
    error: [source-is-not-one, matches no resource]
  - name: A source is checked as a target is
    ops: [{op: copy, source: {nmae: a}, from: /data, path: /host}]
    error: ["write `name`"]
