- frame: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: mill}
    data:
      HERE
  cases:
  - name: Each dollar sign in dotenv keeps its meaning through an edit
    base: {a.env: "U=\"http://${H}/\\$b\"\nV=${H}/a\nW='a$b'\n"}
    ops: |
      - {op: substitute, path: /data/a.env/U, find: 'http(.*)', value: 'https$1'}
      - {op: prepend, path: /data/a.env/U, value: x, separator: ","}
      - {op: append, path: /data/a.env/V, value: b c, separator: /}
      - {op: append, path: /data/a.env/W, value: "it's", separator: " "}
    result: {a.env: "U=\"x,https://${H}/\\$b\"\nV=\"${H}/a/b c\"\nW=\"a\\$b it's\"\n"}
  - name: A new dollar sign beside both kinds is refused
    base: {a.env: "U=\"${H}/\\$b\"\n"}
    ops: [{op: replace, path: /data/a.env/U, value: "${G}/$b"}]
    error: [unclear which, merge]
  - name: Dollar signs keep their meaning when copied or moved
    base: {a.env: "P='a$b'\nX=${P}\nY=${P}\nB=${P}/x\n", word: c$d}
    ops: |
      - {op: copy, from: /data/a.env/P, path: /data/a.env/X}
      - {op: copy, from: /data/word, path: /data/a.env/Y}
      - {op: move, from: /data/a.env/B, path: /data/a.env/C}
    result: {a.env: "P='a$b'\nX='a$b'\nY='c$d'\nC=${P}/x\n", word: c$d}
  - name: Merged dotenv text says what its dollar signs mean
    base: {a.env: "A=1\nB='${A}'\nC=${A}\n"}
    ops: [{op: merge, path: /data/a.env, value: "B=${A}\nC='a$b'\nU=\"http://${A}\"\n"}]
    result: {a.env: "A=1\nB=${A}\nC='a$b'\nU=\"http://${A}\"\n"}
  - name: An edit of text keeps its tag
    base: {a.yaml: "db: !ENV \"pg://${H}/a\" # main\nmore: !include a\n"}
    ops: |
      - {op: substitute, path: /data/a.yaml/db, find: /a, value: /b}
      - {op: append, path: /data/a.yaml/more, value: yaml, separator: .}
    result: {a.yaml: "db: !ENV pg://${H}/b # main\nmore: !include a.yaml\n"}
  - name: New text does not drop a tag unasked
    base: {a.yaml: "db: !ENV a\n"}
    ops: [{op: replace, path: /data/a.yaml/db, value: b}]
    error: [has a YAML tag, "!!str"]
  - name: New text with a tag replaces tagged text
    base: {a.yaml: "db: !ENV a\npw: !secret a\n"}
    ops: |
      - {op: replace, path: /data/a.yaml/db, value: !ENV b}
      - {op: replace, path: /data/a.yaml/pw, value: !!str b}
    result: {a.yaml: "db: !ENV b\npw: !!str b\n"}
  - name: Merged INI text keeps its quotes
    base: {a.ini: "[a]\nb = 1\n"}
    ops: [{op: merge, path: /data/a.ini, value: "[a]\nb = 'on'\nc = \"x=y\"\nd = x=y\n"}]
    result: {a.ini: "[a]\nb = 'on'\nc = \"x=y\"\nd = x=y\n"}
  - name: Text that is syntax to PHP is quoted
    base: {php.ini: "a = 1\n"}
    ops: [{op: merge, path: /data/php.ini, value: {b: "tcp://r?auth=x", c: a&b, d: E_ALL & ~E_NOTICE}}]
    result: {php.ini: "a = 1\nb = \"tcp://r?auth=x\"\nc = \"a&b\"\nd = E_ALL & ~E_NOTICE\n"}
  - name: A moved INI section keeps its comments
    base: {a.ini: "[a]\nx=1\n\n[b] ; old\n; keep\ny = 2 ; too\n"}
    ops: [{op: move, from: /data/a.ini/b, path: /data/a.ini/c}]
    result: {a.ini: "[a]\nx=1\n\n[c] ; old\n; keep\ny = 2 ; too\n"}
  - name: A TOML date stays a date
    base: {a.toml: "a = 2020-01-01\n"}
    ops: |
      - {op: merge, path: /data/a.toml, value: "d = [2020-01-01T00:00:00Z]\ns = '2020-01-01'\n"}
      - {op: move, from: /data/a.toml/a, path: /data/a.toml/b}
    result: {a.toml: "d = [2020-01-01T00:00:00Z]\ns = \"2020-01-01\"\nb = 2020-01-01\n"}
  - name: A moved TOML table keeps its comments
    base: {a.toml: "[a]\nx=1\n\n[b] # old\n# keep\ny.z=2\n\n[[b.l]]\nw='3' # too\n"}
    ops: [{op: move, from: /data/a.toml/b, path: /data/a.toml/a/c}]
    result: {a.toml: "[a]\nx=1\n\n[a.c] # old\n# keep\ny.z=2\n\n[[a.c.l]]\nw='3' # too\n"}
  - name: An edit in properties leaves the other escapes alone
    base: {a.properties: "r=^\\d+\\.x$\nl=a\\u00E9,\\\n  b\n"}
    ops: |
      - {op: append, path: /data/a.properties/r, value: b, separator: "|"}
      - {op: substitute, path: /data/a.properties/l, find: a, value: 'c\'}
    result: {a.properties: "r=^\\d+\\.x$|b\nl=c\\\\\\u00E9,\\\n  b\n"}
  - name: A group that is not there is named
    base: {n.conf: "Host foo;\n"}
    ops: [{op: substitute, path: /data/n.conf, find: foo, value: $host}]
    error: ["`host`", $$]
  - name: A map for several documents must name one
    base: {a.yaml: "a: 1\n---\nb: 2\n"}
    ops: [{op: merge, path: /data/a.yaml, value: {a: 2}}]
    error: [several YAML documents, "`/0`"]
    hides: [corrected]

- frame: |
    apiVersion: v1
    kind: Secret
    metadata: {name: safe}
    HERE
  cases:
  - name: A value that moves to stringData is decoded
    base: "data: {a: aHVzaA==, b: aHVzaA==}"
    ops: [{op: move, from: /data/a, path: /stringData/a}]
    result: "data: {b: aHVzaA==}\nstringData: {a: hush}"
  - name: A map that moves to data is encoded
    base: "stringData: {a: hush}"
    ops: [{op: move, from: /stringData, path: /data}]
    result: "data: {a: aHVzaA==}"
  - name: A value is decoded into a document and encoded out of it
    base: "data: {a: aHVzaA==, c.yaml: YTogMQo=}"
    ops: |
      - {op: copy, from: /data/c.yaml/a, path: /data/n}
      - {op: copy, from: /data/a, path: /data/c.yaml/a}
      - {op: copy, from: /data/a, path: /data/b}
    result: "data: {a: aHVzaA==, c.yaml: YTogaHVzaAo=, n: MQ==, b: aHVzaA==}"
  - name: Bytes that are no text cannot move to stringData
    base: "data: {a: /w==}"
    ops: [{op: move, from: /data/a, path: /stringData/a}]
    error: [not text in UTF-8]
  - name: A group in a value for a Secret is hidden
    base: "stringData: {a: foo}"
    ops: [{op: substitute, path: /stringData/a, find: foo, value: a$hush}]
    error: [$$]
    hides: [hush]
