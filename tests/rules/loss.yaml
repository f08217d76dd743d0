# What counts as lost where one value takes the place of another.
- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A flag or a setting lives on under its name
    base: {options: [-v, --rpm=900, Wet=false]}
    patch: {options: [Wet=true, --rpm=450, -v]}
    result: {options: [Wet=true, --rpm=450, -v]}
  - name: One new flag stands for one old one
    base: {extraArgs: [--blade=fine, --blade=coarse]}
    patch: {extraArgs: [--blade=rip]}
    error: [--blade=coarse]
  - name: A word of a command line may take the place of another
    base: {extraArgs: [cut, --rpm, "900"], saw_flags: [oak]}
    patch: {extraArgs: [sand, --rpm, "450"], saw_flags: [ash]}
    result: {extraArgs: [sand, --rpm, "450"], saw_flags: [ash]}
  - name: The value of a new flag takes no word's place
    base: {args: [cut]}
    patch: {args: [--rpm, "450"]}
    error: ["`cut`"]
  - name: A setting in a command line is not swapped for another
    base: {args: [--set, rpm=900]}
    patch: {args: [--set, wet=true]}
    error: [rpm=900]
  - name: A command with another program is a new value
    base: {command: [sh, -c, cut]}
    patch: {command: [sleep]}
    result: {command: [sleep]}
  - name: A command with the same program keeps its flags
    base: {command: [saw, --wet]}
    patch: {command: [saw]}
    error: [--wet]
  - name: A script in a command line may be edited
    base: {args: [-c, "cut\nsand\noil\n"]}
    patch: {args: [-c, "cut\nsand\nwax\n"]}
    result: {args: [-c, "cut\nsand\nwax\n"]}
  - name: A script in a command line may not lose most of its lines
    base: {args: [-c, "cut\nsand\noil\n"]}
    patch: {args: [-c, "wax\n"]}
    error: [sand]
  - name: The only value of some lists may change
    base: {dnsNames: [a.test], values: [oak]}
    patch: {dnsNames: [b.test], values: [ash]}
    result: {dnsNames: [b.test], values: [ash]}
  - name: Two values do not take the place of the only one
    base: {dnsNames: [a.test]}
    patch: {dnsNames: [b.test, c.test]}
    error: [a.test]
  - name: A list that an add names has no such allowance
    base: {dnsNames: [a.test], args: [cut], command: [saw]}
    ops: [{op: add, path: /spec/dnsNames, value: [b.test]}, {op: add, path: /spec/args, value: [sand]}, {op: add, path: /spec/command, value: [drill]}]
    error: [a.test, "`cut`", "`saw`"]
    messages: 3
  - name: A list inside an added map has them
    base: {tls: {dnsNames: [a.test]}}
    ops: [{op: add, path: /spec/tls, value: {dnsNames: [b.test]}}]
    result: {tls: {dnsNames: [b.test]}}
  - name: An add of an empty list does not empty one
    base: {sizes: [3]}
    ops: [{op: add, path: /spec/sizes, value: []}]
    error: [add-would-lose]
  - name: A null or an empty list inside a new item asks for a removal
    base: {bits: [{name: gouge, sizes: [3], grip: {wood: ash}}]}
    patch: {bits: [{name: gouge, sizes: [], grip: null}]}
    result: {bits: [{name: gouge, sizes: [], grip: null}]}
  - name: A blank key inside a new item does not
    base: {bits: [{name: gouge, grip: ash}]}
    patch: "{bits: [{name: gouge, grip: }]}"
    error: ["[name=gouge].grip"]
  - name: A null that is copied asks for nothing
    base: {a: {grip: null}, b: {grip: {wood: ash}}}
    ops: [{op: copy, from: /spec/a, path: /spec/b}]
    error: [add-would-lose, grip.wood]
  - name: A move may not overwrite either
    base: {a: {x: 1}, b: {y: 2}}
    ops: [{op: move, from: /spec/a, path: /spec/b}]
    error: [add-would-lose, "`remove` it first"]
  - name: An item with no identity lives on in one that holds all of it
    base: {cuts: [{woods: [oak]}, {woods: [oak], wet: true}]}
    patch: {cuts: [{woods: [ash, oak], wet: true}, {woods: [oak], mm: 3}]}
    result: {cuts: [{woods: [ash, oak], wet: true}, {woods: [oak], mm: 3}]}
  - name: An item may gain a part of its identity
    base: {users: [{name: turner}]}
    patch: {users: [{name: turner, namespace: shop}]}
    result: {users: [{name: turner, namespace: shop}]}
  - name: An alternative that the new value rules out is not lost
    base: {tolerations: [{key: dust, operator: Equal, value: fine}]}
    patch: {tolerations: [{key: dust, operator: Exists}]}
    result: {tolerations: [{key: dust, operator: Exists}]}
  - name: Metrics of two containers are two items
    base: {metrics: [{type: ContainerResource, containerResource: {name: cpu, container: saw}}]}
    patch: {metrics: [{type: ContainerResource, containerResource: {name: cpu, container: fan}}]}
    error: [list-would-lose]
  - name: Text may lose half of its lines
    base: {notes: "cut\n\nsand\n"}
    patch: {notes: "cut\nwax\n"}
    result: {notes: "cut\nwax\n"}
  - name: Text may not lose more
    base: {notes: "cut\nsand\noil\n"}
    patch: {notes: "cut\n"}
    error: [text-would-lose, "`sand` and `oil`", allowOverwrite]
  - name: One line is a scalar, even if it reads as YAML
    base: {a: "note: dry", b: "[a-z]", c: "{.status}"}
    patch: {a: "hint: wet", b: "[0-9]", c: "{.spec}"}
    result: {a: "hint: wet", b: "[0-9]", c: "{.spec}"}
  - name: One line of JSON is a document
    base: {a: '{"rpm": 900, "wet": true}'}
    patch: {a: '{"rpm": 450}'}
    error: [text-would-lose, "`wet`"]
  - name: A document is compared in its own format
    base: {saw.toml: "rpm = 900\n[belt]\nkind = 'flat'\n"}
    patch: {saw.toml: "rpm = 900\n[belt]\n"}
    error: [belt.kind]
  - name: Replace, a merge patch and a directive around it all ask for the removal
    base: {a: [1], b: [1], c: {notes: "cut\nsand\n"}}
    spec: |
      patches:
      - patch: [{op: replace, path: /spec/a, value: [2]}]
      - {type: merge, patch: {spec: {b: [2]}}}
      - patch: {spec: {c: {$patch: replace, notes: wax}}}
    result: {a: [2], b: [2], c: {notes: wax}}

# The two upgrade steps give the result that a silent replacement gave.
- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
  base: {name: saw, args: [--wet], envFrom: [{secretRef: {name: db}}], env: [{name: NOTES, value: "cut\nsand\n"}], workingDir: /a}
  cases:
  - name: The directive replaces each list
    patch: {name: saw, args: [--dry, {$patch: replace}], envFrom: [{$patch: replace}, {configMapRef: {name: c}}], env: null, workingDir: null}
    result: {name: saw, args: [--dry], envFrom: [{configMapRef: {name: c}}]}
  - name: The option replaces lists and text, and lets a blank key remove
    spec: |
      options: {allowOverwrite: true}
      patches:
      - patch: |
          spec:
            containers:
            - name: saw
              args: [--dry]
              envFrom: [{configMapRef: {name: c}}]
              env: [{name: NOTES, value: wax}]
              workingDir:
    result: {name: saw, args: [--dry], envFrom: [{configMapRef: {name: c}}], env: [{name: NOTES, value: wax}]}

- resources: [{apiVersion: v1, kind: Secret, metadata: {name: safe}, data: {saw.yaml: cnBtOiA5MDAKd29yZDogaHVzaAo=}}]
  cases:
  - name: A Secret's value is compared decoded
    patch: {data: {saw.yaml: cnBtOiA0NTAK}}
    error: [text-would-lose]
    hides: [hush, cnBtOi]

# Likely mistakes.
- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {speeds: {low: 1}, env: [{name: DEBUG}, {name: WORKER1}], sizes: [coarse], idle: null}
  cases:
  - name: A blank value of an operation is refused
    ops: "- {op: replace, path: /spec/speeds, value: }"
    error: [blank-key]
  - name: A blank key in a merge patch is refused
    entry: {type: merge}
    patch: "{speeds: }"
    error: [blank-key]
  - name: A blank key that restates a null changes nothing
    patch: "{idle: }"
    unchanged: true
  - name: Under kustomize, a null of an inline patch may have been blank
    host: kustomize
    spec: {patches: [{patch: {spec: {speeds: null}}}]}
    error: [blank-key, "patch: |"]
  - name: A null for a typo of a key is refused
    patch: {speed: null}
    error: [removes-typo, "`speeds`"]
  - name: A delete for a typo of an item is refused
    patch: {env: [{name: debug, $patch: delete}]}
    error: [removes-typo, "`DEBUG`"]
  - name: So is one for a typo of a value
    patch: {$deleteFromPrimitiveList/sizes: [coares]}
    error: [removes-typo, "`coarse`"]
  - name: Another digit is no typo
    patch: {env: [{name: WORKER2, $patch: delete}]}
    unchanged: true
    warning: [nothing-to-delete]
  - name: Under kpt the last render may have removed it
    host: kpt-render
    patch: {env: [{name: debug, $patch: delete}]}
    unchanged: true
    warning: [nothing-to-delete]
  - name: A typo of a directive is refused
    patch: {speeds: {$Patch: delete}, $setElementOrders/env: []}
    error: ["write `$patch`", "write `$setElementOrder/env`"]
  - name: Replace of a typo is refused
    ops: "- {op: replace, path: /spec/Speeds, value: 1}"
    error: [replaces-typo, "path: /spec/speeds"]
  - name: A member that means nothing to the operation is refused
    ops: [{op: remove, path: /spec/sizes, value: coarse}, {op: add, path: /spec/a, from: /spec/sizes, value: 1}, {op: add, path: /spec/b, value: 1, note: x}]
    error: ["takes no `value`", "`from` means nothing", "`note` is not a field"]
  - name: A list is not added as one item
    ops: "- {op: add, path: /spec/sizes/-, value: [fine]}"
    error: [list-among-items, "{op: append, path: /spec/sizes, value: [fine]}"]
  - name: The end of a map is no place to add to
    ops: [{op: add, path: /spec/speeds/-, value: {high: 2}}]
    error: [not-a-list]
  - name: Optional passes over another shape after a wildcard
    base: {a: {env: {A: b}}, b: {env: [{name: A}]}, c: [1], d: text}
    ops: [{op: add, path: /spec/*/env/B, value: c, optional: true}, {op: add, path: /spec/*/env/-, value: {name: B}, optional: true}]
    result: {a: {env: {A: b, B: c}}, b: {env: [{name: A}, {name: B}]}, c: [1], d: text}

# Which new item stands for which old one.
- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: The only item of an ordinary list is not swapped
    base: {woods: [oak]}
    patch: {woods: [ash]}
    error: [oak]
  - name: Two hosts are not swapped for two others
    base: {hosts: [a.test, b.test]}
    patch: {hosts: [c.test, b.test]}
    error: [a.test]
  - name: A word after a new word may take an old one's place
    base: {args: [cut, oak]}
    patch: {args: [sand, ash]}
    result: {args: [sand, ash]}
  - name: One new word stands for only one old word
    base: {args: [cut, oak]}
    patch: {args: [sand]}
    error: ["`oak`"]
  - name: A script is compared with the new script and not with a word before it
    base: {args: [run, "saw\nplane\nsand\n"]}
    patch: {args: ["saw\nplane\noil\n", go]}
    result: {args: ["saw\nplane\noil\n", go]}
  - name: A new script stands for only one old word
    base: {args: [run, "saw\nplane\nsand\n"]}
    patch: {args: ["saw\nplane\noil\n"]}
    error: ["`run`"]
  - name: Text with a space before its equals sign is no setting
    base: {rules: [rpm is=900]}
    patch: {rules: [rpm is=450]}
    error: [rpm is=900]
  - name: An item without a key lives on in one that has more in its nested items
    base: {steps: [{cut: oak, blades: [{mm: 3}]}]}
    patch: {steps: [{cut: oak, blades: [{mm: 3, wet: true}]}]}
    result: {steps: [{cut: oak, blades: [{mm: 3, wet: true}]}]}
  - name: An item without a key lives on in one that empties its list
    base: {steps: [{cut: oak, blades: [fine]}]}
    patch: {steps: [{cut: oak, blades: []}]}
    result: {steps: [{cut: oak, blades: []}]}
  - name: An item without a key lives on in one that sets its field to null
    base: {steps: [{cut: oak, wet: true}]}
    patch: {steps: [{cut: oak, wet: null}]}
    result: {steps: [{cut: oak, wet: null}]}
  - name: An empty list in a copied item asks for no removal
    base: {steps: [{cut: oak, blades: [fine]}], spare: [{cut: oak, blades: []}]}
    ops: [{op: copy, from: /spec/spare, path: /spec/steps}]
    error: [add-would-lose]
  - name: A number lives on as the same text
    base: {sizes: [3, 6]}
    patch: {sizes: ["3", "6", "9"]}
    result: {sizes: ["3", "6", "9"]}
  - name: One new line stands for only one of several equal lines
    base: {script: "sand\nsand\nsand\n"}
    patch: {script: "sand\n"}
    error: [sand]
  - name: One line in brackets that is not JSON is replaced like any text
    base: {pattern: "[a-z]"}
    patch: {pattern: "[0-9]"}
    result: {pattern: "[0-9]"}
