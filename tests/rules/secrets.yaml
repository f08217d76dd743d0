- resources:
  - {apiVersion: v1, kind: Secret, metadata: {name: safe}, data: {pin: b2xkLXBpbg==},
    stringData: {word: old-word, saw.yaml: "login: {token: old-token}", broken: "token: [old-broken"}}
  hides: [b2xkLXBpbg, old-pin, old-word, old-token, old-broken, new-word, "48151623"]
  cases:
  - name: The results of a change show no value
    patch: {kind: Secret, data: {pin: null}, stringData: {word: new-word, code: 48151623}}
    changed: [Secret/safe]
    results: [safe]
  - name: The results of a change inside a string show no value
    ops: [{op: replace, path: /stringData/saw.yaml/login/token, value: new-word}]
    changed: [Secret/safe]
  - name: The results of a delete show no value
    patch: {kind: Secret, metadata: {name: safe}, $patch: delete}
    expected: []
  - name: A refused add names the lost keys and no value
    ops: [{op: add, path: /stringData, value: {other: new-word}}]
    error: [word, "op: merge"]
  - name: A failed test shows neither value
    ops: [{op: test, path: /stringData/word, value: new-word}]
    error: [/stringData/word]
  - name: A warning shows no value
    ops: [{op: replace, path: /stringData/other, value: new-word}]
    changed: [Secret/safe]
    warning: [other]
  - name: A value of the wrong type is not shown
    patch: {stringData: {word: [new-word]}}
    error: [word]
  - name: A value under a misspelt field is not shown
    patch: {kind: Secret, stringdata: {word: new-word}}
    error: [stringData]
  - name: A number that kustomize may have rewritten is not shown
    host: kustomize
    spec: {patches: [{patch: {stringData: {code: 48151623}}}]}
    error: [code]
  - name: A header that matches nothing shows no value
    patch: {kind: Secret, metadata: {name: save}, stringData: {word: new-word}}
    error: [allowNoMatch]
  - name: A target that matches nothing shows no value
    spec: {patches: [{target: {name: save}, patch: {stringData: {word: new-word}}}]}
    error: [allowNoMatch]
  - name: An error in the config shows no value from the same line
    spec: {patches: [{taget: {kind: Secret}, patch: {stringData: {word: new-word}}}]}
    error: [taget]
  - name: A malformed operation shows no value
    ops: [{op: add, path: stringData/word, value: new-word}]
    error: [/stringData/word]
  - name: A syntax error in a patch shows no value
    patch: |
      kind: Secret
      stringData:
        word: "new-word
    error: []
  - name: A syntax error in a patch file shows no value
    files: {safe.yaml: "stringData:\n  word: new-word: more\n"}
    spec: {patches: [{target: {kind: Secret}, path: safe.yaml}]}
    error: [safe.yaml]
  - name: A syntax error inside a string shows no value
    ops: [{op: add, path: /stringData/broken/token, value: new-word}]
    error: [broken]
  - name: A syntax error in the input shows no value
    command: [config.yaml]
    resources: "kind: Secret\nstringData:\n  word: old-word: more\n"
    patch: {stringData: {word: new-word}}
    error: []
  - name: A value that looks like an alias is not shown
    patch: "stringData: {word: *new-word}"
    error: []
  - name: The stable spelling for kpt shows no value
    host: kpt-render
    resources: [{apiVersion: v1, kind: Secret, metadata: {name: safe}, stringData: {words: "[old-word, old-token]"}}]
    ops: [{op: remove, path: /stringData/words/0}]
    error: [words]
  - name: What would be lost inside a string is not shown
    resources: [{apiVersion: v1, kind: Secret, metadata: {name: safe}, stringData: {saw: "users: [{name: old-word}]"}}]
    ops: [{op: add, path: /stringData/saw/users, value: [{name: new-word}]}]
    error: [/stringData/saw]

# Slips that put a value where none belongs. `hush` is in each value, and nowhere else.
- resources:
  - {apiVersion: v1, kind: Secret, metadata: {name: safe}, stringData: {word: hush, saw.yaml: "users: [{name: hush}]"}}
  hides: [hush]
  cases:
  - {name: A patch under `path`, spec: "patches:\n- path: |\n    stringData:\n      word: hush", error: ["`patch:`"]}
  - {name: A JSON patch under `path`, spec: {patches: [{path: '{"stringData":{"word":"hush"}}'}]}, error: ["`patch:`"]}
  - {name: A patch under `schemas`, spec: {schemas: ["stringData: {word: hush}"], patches: []}, error: [YAML]}
  - {name: A patch in place of a config's name, command: [apply, -c, "stringData: {word: hush}"], patch: {}, error: [YAML]}
  - name: A broken patch where a file name may stand
    config: "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatchesStrategicMerge:\n- |\n  stringData:\n    word: hush: 1"
    error: [syntax]
  - {name: A patch that is only a pair, entry: {target: {kind: Secret}}, patch: word=hush, error: [not-a-patch]}
  - {name: A pair beside a misspelt field, spec: {patches: [{taget: {kind: Secret}, patch: word=hush}]}, error: [taget]}
  - {name: A comma in a value that starts a member, ops: "- {op: add, path: /stringData/word, value: a,hush}", error: [bad-operation]}
  - {name: A comma in a value that starts a key, patch: "stringData: {word: [1], pin: a,hush}", error: [word]}
  - {name: A colon without a space, patch: "stringData: {word: [1], pin:hush}", error: [word]}
  - {name: The same key twice without a space, patch: "stringData: {pin:hush, pin:hush}", error: [repeated-key]}
  - {name: A line of a value that became a field, patch: "stringData:\n  word: |\nhush: 1", changed: [Secret/safe], warning: [unknown-field]}
  - {name: A line of a value that became metadata, patch: "metadata:\n  hush: 1", error: [misspelt-field]}
  - {name: A line of a value that became a config field, spec: "patches:\n- patch: |\n    stringData:\n  hush: hush", error: [unknown-config-field]}
  - {name: A pair that slid into the target, spec: "patches:\n- target:\n    kind: Secret\n    key: hush\n  patch: {}", error: [unknown-config-field]}
  - {name: A key called like an instruction at the root, patch: "stringData: {}\nname: hush", error: [/metadata/name]}
  - {name: A key nearly called like an instruction, patch: "stringData: {}\nkid: hush", error: [misspelt-field]}
  - {name: Keys called like instructions under a misspelt field, patch: "strings: {name: hush, type: hush, path: hush}", changed: [Secret/safe], warning: []}
  - {name: The same under a near miss, patch: "stringdata: {name: hush, kind: hush, op: hush}", error: [stringData]}
  - {name: A document without its bar, patch: "stringData: {saw: {hush: no, list: [hush]}}", error: [string-wanted]}
  - {name: A repeated key in such a document, patch: "stringData:\n  saw:\n    hush: 1\n    hush: 2", error: [repeated-key]}
  - {name: A list in place of the data, ops: "- {op: replace, path: /stringData, value: [hush, {name: hush, a: no}]}", error: []}
  - {name: Pairs as a list, patch: "data: [word=hush]", entry: {target: {kind: Secret}}, error: [schema-mismatch]}
  - {name: Both values of a repeated key, patch: "stringData: {word: hush1, pin: hush2, word: hush3}", error: ["`word`"]}
  - {name: The same of a repeated map, patch: "{stringData: {word: hush1}, stringData: {pin: hush2}}", error: [stringData]}
  - {name: A value without quotes in an expression, patch: "stringData: {word: {$expr: hush}}", error: [bad-expression]}
  - {name: A comment, patch: "stringData:\n  word: [1] # was hush\n  pin: a", error: [word]}
  - {name: A comment after a key, patch: "stringdata: # was hush\n  pin: a", error: [stringData]}
  - {name: A value read as an anchor, patch: "stringData: {word: [1], pin: &hush }", error: [word]}
  - {name: A value read as a tag, patch: "stringData: {word: [1], pin: !hush }", error: [syntax]}
  - {name: A value read as a block header, patch: "stringData:\n  pin: |hush", error: [syntax]}
  - {name: A bad escape in a value, patch: "stringData:\n  pin: \"\\hush\"", error: [syntax]}
  - {name: A value in a pointer's key, ops: "- {op: remove, path: /stringData/word=hush}", error: [foreign-selector]}
  - {name: A value that ran into the pointer, ops: "- op: remove\n  path: /stringData/word\n    hush", error: [missing-path]}
  - {name: A value as the next step, ops: "- {op: remove, path: /stringData/word/hush}", error: [/stringData/word]}
  - {name: A selector behind a misspelt key, ops: "- op: remove\n  path: /stringData/saw.yml/users/[name=hush]", error: [saw.yaml]}
  - {name: A selector in a pointer without a slash, ops: "- op: remove\n  path: stringData/saw.yaml/users/[name=hush]", error: [/stringData/saw.yaml]}
  - {name: A selector with a tilde, ops: "- op: remove\n  path: /stringData/saw.yaml/users/[name=~hush]", error: [bad-pointer]}
  - {name: A selector in an operation with no op, ops: "- {path: '/stringData/saw.yaml/users/[name=hush]'}", error: [bad-operation]}
  - {name: What a selector finds in a document, ops: "- op: remove\n  path: /stringData/saw.yaml/users/[name=x]", error: [selector-fits-nothing]}
  - {name: A directive in text to merge, ops: "- {op: merge, path: /stringData/saw.yaml, value: '$patch: hush'}", error: [bad-directive]}
  - {name: A key in text to merge, ops: "- {op: merge, path: /stringData/saw.yaml, value: '{hush: 1, $retainKeys: []}'}", error: [bad-directive]}
  - {name: A value copied into a list, ops: "- {op: copy, from: /stringData/word, path: /metadata/finalizers/-}", error: [finalizers]}
  - {name: A kind in lower case, patch: "{kind: secret, metadata: {name: safe}, data: {word: hush}}", error: [name-matches-nothing]}
  - {name: A target's kind in the plural, entry: {target: {kind: Secrets}}, ops: "- {op: ad, path: /data/word, value: hush}", error: [bad-operation]}
  - {name: A target by name only, entry: {target: {name: safe}}, ops: "- {op: ad, path: /data/word, value: hush}", error: [bad-operation]}
  - name: A config on one line of JSON
    command: [apply, -c, config.yaml]
    config: '{"apiVersion":"krm-patch.dev/v1","kind":"Patches","x":1,"spec":{"patches":[{"patch":{"data":{"a":"hush"}}},{"path":"no"}]}}'
    error: [unknown-config-field, file-not-found]
  - name: Another kind of config on one line, with fields that are not read
    config: "{apiVersion: v1, kind: PatchTransformer, target: {name: nope}, old: hush, patch: {data: {a: hush}}}"
    error: [name-matches-nothing]
  - name: Words from kpt's command line
    config: "{apiVersion: v1, kind: ConfigMap, data: {patch: 'stringData: {a: hush}', word: hush, type: json}}"
    error: [unknown-config-field]
  - name: A value that another patch has by an alias
    spec: "patches:\n- patch: {stringData: {word: &word hush}}\n- target: {kind: Pod}\n  patch: [{op: add, path: spec/a, value: *word}]"
    error: [bad-pointer]

- hides: [hush]
  cases:
  - name: A Secret inside Helm values
    resources: [{kind: HelmRelease, spec: {values: {extra: [{kind: Secret, metadata: {name: safe}, data: {word: hush}}]}}}]
    ops: "- {op: test, path: /spec/values/extra/0/data/word, value: hush2}"
    error: [data/word]
  - name: A kind whose name ends in Secret
    resources: [{kind: ClusterSecret, metadata: {name: safe}, data: {word: hush}}]
    ops: "- {op: test, path: /data/word, value: hush2}"
    error: [/data/word]
  - name: A malformed patch for such a kind
    resources: [{kind: ClusterSecret, metadata: {name: safe}}]
    entry: {target: {kind: ClusterSecret}}
    ops: "- {op: ad, path: /data/word, value: hush}"
    error: [bad-operation]
  - name: An annotation of a Secret
    resources: [{kind: Secret, metadata: {annotations: {token: hush}}}]
    ops: "- {op: test, path: /metadata/annotations/token, value: x}"
    error: [annotations/token]
  - name: A Secret inside a string
    resources: [{kind: ConfigMap, data: {all.yaml: "kind: Secret\ndata: {word: hush}\n"}}]
    ops: "- {op: test, path: /data/all.yaml, value: x}"
    error: [all.yaml]
  - name: The copy that kubectl keeps in an annotation
    resources: [{kind: Secret, metadata: {annotations: {last-applied: '{"data":{"word":"hush"}}'}}}]
    ops: "- {op: test, path: /metadata/annotations/last-applied/data/word, value: x}"
    error: [last-applied]
  - name: An error that a Secret shares with an earlier resource
    resources: [{kind: ConfigMap, data: {}}, {kind: Secret, data: {}}]
    ops: "- {op: replace, path: /data/word, value: hush}"
    changed: [ConfigMap, Secret]
    warning: [replace-adds-key]

# Nothing is masked without a reason.
- resources: [{kind: Pod, metadata: {name: saw}, spec: {}}, {kind: Secret, metadata: {name: safe}}]
  cases:
  - name: A config error shows its line, beside a patch for a Secret
    spec: "patches:\n- {target: {name: saw}, typ: json, patch: [{op: add, path: /spec/teeth, value: 40}]}\n- patch: {kind: Secret, data: {a: b}}"
    error: ["typ: json, patch: [{op: add, path: /spec/teeth, value: 40}]"]
  - name: A patch of no stated kind gets its correction
    ops: "- {op: add, path: spec/secretName, value: safe}"
    error: ["- {op: add, path: /spec/secretName, value: safe}"]
    entry: {options: {allowInvalid: true}}
  - name: A message about a Secret gives the line, and no excerpt
    spec: "patches:\n- {target: {name: save}, options: {strict: true}, patch: {data: {word: hush}}}"
    error: ["{name: save}", "line 1"]
    hides: [hush, " | "]

- cases:
  - name: A Secret that an earlier patch brought in is hidden too
    resources: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: saw}}]
    spec:
      patches:
      - {patch: [{op: add, path: /stash, value: {kind: Secret, data: {word: old-word}}}]}
      - {patch: [{op: test, path: /stash/data/word, value: new-word}]}
    error: [test-failed]
    hides: [old-word, new-word]

- name: Ordinary words near `data` and `Secret` mask nothing
  resources: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: external-secrets}}]
  cases:
  - entry: {target: {name: external-secrets}}
    ops: "# keep up to date\n- {op: add, path: spec/replicas, value: 3}"
    error: [bad-pointer, "value: 3"]
