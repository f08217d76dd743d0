- frame: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: mill}
    data:
      HERE
  cases:
  - name: A pointer continues into TOML
    base: {mill.toml: "[saw]\nrpm = 900 # at most\n"}
    ops: |
      - {op: replace, path: /data/mill.toml/saw/rpm, value: 60}
      - {op: add, path: /data/mill.toml/saw/blades, value: [fine, 2]}
    result: {mill.toml: "[saw]\nrpm = 60 # at most\nblades = [\"fine\", 2]\n"}
  - name: A selector picks from an array of tables
    base: {mill.toml: "[[saw]]\nname = 'a'\n\n[[saw]]\nname = 'b'\n"}
    ops: |
      - {op: add, path: "/data/mill.toml/saw/[name=a]/rpm", value: 60}
    result: {mill.toml: "[[saw]]\nname = 'a'\nrpm = 60\n\n[[saw]]\nname = 'b'\n"}
  - name: Merge merges TOML text into TOML
    base: {mill.toml: "[saw]\nrpm = 900\n"}
    ops: |
      - {op: merge, path: /data/mill.toml, value: "[saw]\nwet = true\n[kiln]\nheat = 1.50\n"}
    result: {mill.toml: "[saw]\nrpm = 900\nwet = true\n\n[kiln]\nheat = 1.50\n"}
  - name: TOML has no null
    base: {mill.toml: "rpm = 900\n"}
    ops: |
      - {op: replace, path: /data/mill.toml/rpm, value: null}
    error: [TOML has no null, "op: remove"]
  - name: A text that is not valid is refused with its line
    base: {mill.toml: "rpm = 900\nwet = {{ .wet }}\n"}
    ops: |
      - {op: replace, path: /data/mill.toml/rpm, value: 1}
    error: [line 2 is not valid in TOML]
  - name: A map merges into INI, whose values are text
    base: {mill.ini: "; main\n[saw]\nrpm = 900\nversion = 1.1\n"}
    ops: |
      - {op: test, path: /data/mill.ini/saw/rpm, value: 900}
      - {op: merge, path: /data/mill.ini, value: {saw: {rpm: null, version: 1.10, wet: on}, kiln.top: {heat: true}}}
    result: {mill.ini: "; main\n[saw]\nversion = 1.10\nwet = on\n\n[kiln.top]\nheat = true\n"}
  - name: A key that stands alone in merged INI text is added
    base: {my.cnf: "[mysqld]\nquick\nport=1\n"}
    ops: |
      - {op: merge, path: /data/my.cnf, value: "[mysqld]\nquick\nskip-name-resolve\n[client]\nsilent\n"}
    result: {my.cnf: "[mysqld]\nquick\nport=1\nskip-name-resolve\n\n[client]\nsilent\n"}
  - name: A repeated INI key is a list
    base: {php.ini: "extension=gd\nextension=zip\nlimit=1\n"}
    ops: |
      - {op: add, path: /data/php.ini/extension/-, value: intl}
      - {op: remove, path: "/data/php.ini/extension/[=gd]"}
    result: {php.ini: "extension=zip\nextension=intl\nlimit=1\n"}
  - name: A line break never starts a line of INI
    base: {mill.ini: "rpm = 900\n"}
    ops: |
      - {op: replace, path: /data/mill.ini/rpm, value: "1\nadmin = true"}
    error: [cannot hold a line break]
  - name: A key of properties is one step, dots and all
    base: {mill.properties: "saw.rpm=900\n"}
    ops: |
      - {op: move, from: /data/mill.properties/saw.rpm, path: /data/mill.properties/saw.speed}
    result: {mill.properties: "saw.speed=900\n"}
  - name: Properties hold no map
    base: {mill.properties: "saw.rpm=900\n"}
    ops: |
      - {op: merge, path: /data/mill.properties, value: {saw: {rpm: 1}}}
    error: [cannot hold a map, in full]
  - name: A dotenv value is quoted
    base: {.env: "export RPM=900\n"}
    ops: |
      - {op: add, path: /data/.env/NOTE, value: "a\nADMIN=1"}
    result: {.env: "export RPM=900\nexport NOTE=\"a\\nADMIN=1\"\n"}
  - name: JSON keeps its comments under any key
    base: {settings: "{\n  // at most\n  \"rpm\": 900\n}\n"}
    ops: |
      - {op: merge, path: /data/settings, value: {rpm: 60, wet: true}}
    result: {settings: "{\n  // at most\n  \"rpm\": 60,\n  \"wet\": true\n}\n"}
  - name: Several YAML documents are a list
    base: {all.yaml: "kind: Saw\n---\n# none\n---\nkind: Kiln\nheat: 1 # low\n"}
    ops: |
      - {op: replace, path: "/data/all.yaml/[kind=Kiln]/heat", value: 2}
      - {op: add, path: /data/all.yaml/-, value: {kind: Lathe}}
    result: {all.yaml: "kind: Saw\n---\n# none\n---\nkind: Kiln\nheat: 2 # low\n---\nkind: Lathe\n"}
  - name: Base64 in a ConfigMap's data is only text
    base: {a.yaml: YTogMQo=}
    ops: |
      - {op: replace, path: /data/a.yaml/a, value: 2}
    error: [holds no YAML]

- frame: |
    apiVersion: v1
    kind: Secret
    metadata: {name: mill}
    data:
      HERE
  cases:
  - name: A pointer continues through base64
    base: {a.yaml: YTogMQo=}
    ops: |
      - {op: replace, path: /data/a.yaml/a, value: 2}
    result: {a.yaml: YTogMgo=}
  - name: A map merges through base64 into the key's format
    base: {a.env: QT0xCg==}
    ops: |
      - {op: merge, path: /data/a.env, value: {B: hunter2}}
    result: {a.env: QT0xCkI9aHVudGVyMgo=}
    hides: [hunter2]
  - name: Text merges through base64
    base: {a.env: QT0xCg==}
    ops: |
      - {op: merge, path: /data/a.env, value: "B=hunter2\n"}
    result: {a.env: QT0xCkI9aHVudGVyMgo=}
  - name: An expression sees the old value in a Secret's document
    base: {a.env: QT0xCg==}
    patch: {a.env: {A: {$expr: int(self) + 1}}}
    result: {a.env: QT0yCg==}
  - name: Wrapped base64 stays wrapped
    base: {a.yaml: "YTog\nMQo=\n"}
    ops: |
      - {op: replace, path: /data/a.yaml/a, value: 2}
    result: {a.yaml: "YTog\nMgo=\n"}
  - name: An error in a Secret's document shows none of it
    base: {a.toml: aHVudGVyMgo=}
    ops: |
      - {op: add, path: /data/a.toml/a, value: 2}
    error: [line 1 is not valid in TOML]
    hides: [hunter2, aHVudGVyMgo]
  - name: Binary data is refused
    base: {a.yaml: //8=}
    ops: |
      - {op: add, path: /data/a.yaml/a, value: 2}
    error: [not text in UTF-8]
