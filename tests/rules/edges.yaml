- frame: {apiVersion: v1, kind: Service, metadata: {name: clock}, spec: {ports: HERE}}
  cases:
  - name: Of two ports with one number, the name says which is meant
    base: [{name: a, port: 1}, {name: b, port: 1}]
    patch: [{name: b, port: 1, targetPort: 2}]
    result: [{name: a, port: 1}, {name: b, port: 1, targetPort: 2}]
  - name: Of two ports with one number, a patch with neither name means both
    base: [{name: a, port: 1}, {name: b, port: 1}]
    patch: [{port: 1, targetPort: 2}]
    result: [{name: a, port: 1, targetPort: 2}, {name: b, port: 1, targetPort: 2}]
    warning: [duplicate-in-base]
  - name: A partial key does not fit an item that the same patch added
    base: [{port: 9}]
    patch: [{port: 1, protocol: UDP}, {port: 1}]
    result: [{port: 1, protocol: UDP}, {port: 1}, {port: 9}]
  - name: A name does not renumber a port that the same patch added
    base: [{port: 9}]
    patch: [{name: a, port: 1}, {name: a, port: 2}]
    result: [{name: a, port: 1}, {name: a, port: 2}, {port: 9}]
  - name: A long patch finds keys by value, and an item by the key that it has just been given
    base: [{name: a, port: 80}, {port: "90"}]
    patch: [{name: a, port: 81}, {port: 0x51, targetPort: 2}, {port: 90, targetPort: 3}, {port: 1}, {port: 2}, {port: 3}, {port: 4},
      {port: 5}, {port: 6}]
    result: [{name: a, port: 81, targetPort: 2}, {port: "90", targetPort: 3}, {port: 1}, {port: 2}, {port: 3}, {port: 4}, {port: 5}, {port: 6}]
    warning: [duplicate-in-patch]
  - name: Adding a whole list of different keys is no duplicate
    base: []
    ops: [{op: add, path: /spec/ports, value: [{port: 1}, {port: 2}]}]
    result: [{port: 1}, {port: 2}]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, env: HERE}]}}
  cases:
  - name: A variable that stands where its reference put it is not moved back
    base: [{name: A}, {name: M}, {name: B}, {name: N, value: $(B)}]
    patch: [{name: A}, {name: N}, {name: M}]
    unchanged: true
  - name: A variable that others use is not moved by the patch's order
    base: [{name: M}, {name: B}, {name: N, value: $(B)}]
    patch: [{name: B}, {name: M}]
    unchanged: true
  - name: Variables with no references follow the patch's order, beside those that have some
    base: [{name: A}, {name: M}, {name: B}, {name: N, value: $(B)}]
    patch: [{name: M}, {name: A}]
    result: [{name: M}, {name: A}, {name: B}, {name: N, value: $(B)}]
    warning: [items-reordered]
  - name: A variable that cannot stand between what it uses and its user is a warning
    base: [{name: USER, value: $(NEW)}, {name: USED}]
    patch: [{name: NEW, value: $(USED)}]
    result: [{name: USER, value: $(NEW)}, {name: USED}, {name: NEW, value: $(USED)}]
    warning: [variable-used-too-early, NEW]
  - name: A variable waits for the last of those that it uses
    base: [{name: A}, {name: B}, {name: C}]
    patch: [{name: NEW, value: $(A)$(B)}]
    result: [{name: A}, {name: B}, {name: NEW, value: $(A)$(B)}, {name: C}]
  - name: A merge with ifAbsent deletes nothing
    base: [{name: A}]
    ops: [{op: merge, path: /spec/containers/0/env, value: [{name: A, $patch: delete}], ifAbsent: true}]
    unchanged: true
  - name: A merge with ifAbsent adds a map that says replace
    base: [{name: A}]
    ops: [{op: merge, path: /spec/containers/0, value: {resources: {$patch: replace, limits: {cpu: 1}}}, ifAbsent: true}]
    expected: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, env: [{name: A}], resources: {limits: {cpu: 1}}}]}}]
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
  - name: Adding over a list with no identity names the values that would be lost
    base: {sizes: [3, 6, {mm: 9}]}
    ops: [{op: add, path: /spec/sizes, value: [6, 12, {mm: 10}]}]
    error: ["`3` and `[2]`"]
  - name: Adding over such a list loses nothing if each item is there again, or has only gained fields
    base: {sizes: [{mm: 9}, 3, 6]}
    ops: [{op: add, path: /spec/sizes, value: [{mm: 9, wet: true}, 6, 3]}]
    result: {sizes: [{mm: 9, wet: true}, 6, 3]}
  - name: What would be lost is named by its way there
    base: {motor: {belt: {form: v}, bits: [{name: a, mm: 1}]}}
    ops: [{op: add, path: /spec/motor, value: {belt: {}, bits: [{name: a}]}}]
    error: ["`belt.form` and `bits[name=a].mm`"]
  - name: Items with no identity beside others pair up in order
    base: {bits: [{name: a}, {mm: 1}]}
    patch: {bits: [{name: b}, {name: a}, {mm: 2}]}
    result: {bits: [{name: b}, {name: a}, {mm: 2}]}
  - name: An item with no identity does not stand in for one that has it
    base: {bits: [{name: a}]}
    patch: {bits: [{mm: 2}]}
    error: ["lose `[name=a]`\n"]
  - name: Fewer fields deep inside an item count as fewer fields
    base: {cuts: [{at: {mm: 1, wet: true}}]}
    patch: {cuts: [{at: {mm: 1}}]}
    result: {cuts: [{at: {mm: 1}}]}
    warning: [list-shrinks]
  - name: Two new items of one identity are both added
    base: {bits: [{name: a}]}
    patch: {bits: [{name: b, mm: 1}, {name: b, mm: 2}, {$patch: merge}]}
    result: {bits: [{name: a}, {name: b, mm: 1}, {name: b, mm: 2}]}
  - name: Inside a replace, a merge has nothing to merge with
    base: {motor: {belt: {form: v}}}
    patch: {motor: {$patch: replace, belt: {$patch: merge, wide: true}}}
    result: {motor: {belt: {wide: true}}}
  - name: Append in a map is refused
    base: {}
    patch: {motor: {$patch: append}}
    error: [bad-directive]
  - name: Append beside an item's fields is refused
    base: {}
    patch: {bits: [{name: a, $patch: append}]}
    error: [bad-directive]
  - name: Two different words for one list are refused
    base: {}
    patch: {bits: [{$patch: append}, {$patch: prepend}]}
    error: [bad-directive]
  - name: Remove is corrected to delete
    base: {}
    patch: {motor: {$patch: remove}}
    error: ["$patch: delete"]
  - name: A map over a string of a custom kind is a mismatch
    base: {note: text}
    patch: {note: {a: b}}
    error: [type-mismatch]

- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: elm}}
  - {apiVersion: v1, kind: Service, metadata: {name: plane}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: plank}}
  cases:
  - name: The nearest resource is one slip away rather than of another kind
    entry: {target: {kind: ConfigMap, name: plane}}
    patch: {data: {a: b}}
    error: [the nearest is ConfigMap plank]
  - name: The nearest resource is of another kind rather than of quite another name
    entry: {target: {kind: Service, name: elm}}
    patch: {data: {a: b}}
    error: [the nearest is ConfigMap elm]
  - name: A resource with no pod template is named as such
    entry: {target: {name: elm}, at: podTemplate}
    patch: {spec: {hostname: a}}
    error: [no pod template]
  - name: A kustomization's field in another case is not passed over
    config: {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, Patches: [{patch: "data: {a: b}"}]}
    error: [Patches]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: Two patch items for one item of the list are refused, and the item is named
    base: {bits: [{name: a, mm: 1}]}
    patch: {bits: [{name: a, mm: 2}, {name: a, mm: 3}, {$patch: merge}]}
    error: [item-fits-several, "[name=a]"]
  - name: An item may be restated twice
    base: {bits: [{name: a, mm: 1}]}
    patch: {bits: [{name: a, mm: 1}, {name: a, mm: 1}, {$patch: merge}]}
    unchanged: true
  - name: An item with no identity and no directive is added beside another such
    base: {bits: [{name: a}, {mm: 1}]}
    patch: {bits: [{mm: 2}, {$patch: merge}]}
    result: {bits: [{name: a}, {mm: 1}, {mm: 2}]}
  - name: Deleting an item with no identity is refused
    base: {bits: [{name: a}]}
    patch: {bits: [{mm: 2, $patch: delete}]}
    error: [no-key-to-merge-by]
  - name: Deleting an absent item by its identity is only a warning
    base: {bits: [{name: a}, {mm: 1}]}
    patch: {bits: [{name: b, $patch: delete}]}
    unchanged: true
    warning: [nothing-to-delete]
  - name: A merge with ifAbsent removes no key
    base: {motor: {volts: 230}}
    ops: [{op: merge, path: /spec/motor, value: {volts: null}, ifAbsent: true}]
    unchanged: true
  - name: An order alone reorders a list with no key
    base: {sizes: [3, 6, 9]}
    patch: {$setElementOrder/sizes: [9, 3, 6]}
    result: {sizes: [9, 3, 6]}
  - name: An order applies after a list with no key is added to
    base: {sizes: [3, 6]}
    patch: {$setElementOrder/sizes: [3, 9, 6], sizes: [9, {$patch: append}]}
    result: {sizes: [3, 9, 6]}
  - name: A user's key of two parts lets a new item state only the second
    base: {peers: [{host: a, port: 1}]}
    patch: {peers: [{port: 2}]}
    entry: {mergeKeys: [{path: /spec/peers, keys: [host, port]}]}
    result: {peers: [{host: a, port: 1}, {port: 2}]}

- cases:
  - name: A first container needs no image, since there is no name that it could be a slip of
    resources: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: []}}]
    patch: {spec: {containers: [{name: saw}]}}
    expected: [{apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw}]}}]
  - name: Empty labels that a patch states are added, and those that it only removes from are not
    resources: [{apiVersion: v1, kind: Pod, metadata: {name: mill}}]
    patch: {metadata: {labels: {}, annotations: {note: null}}}
    expected: [{apiVersion: v1, kind: Pod, metadata: {name: mill, labels: {}}}]

- resources:
  - {apiVersion: wood.test/v1, kind: Lathe, sizes: [3, 6, 9], env: [{name: A}], metadata: {name: mill, annotations: {
      internal.config.kubernetes.io/seqindent: compact, config.k8s.io/id: "1"}}}
  cases:
  - name: Under kpt, deleting a value before others drops the id
    patch: {$deleteFromPrimitiveList/sizes: [6]}
    expected: [{apiVersion: wood.test/v1, kind: Lathe, sizes: [3, 9], env: [{name: A}], metadata: {name: mill, annotations: {
      internal.config.kubernetes.io/seqindent: compact}}}]
  - name: Under kpt, changes at the end of lists keep the id
    patch: {$deleteFromPrimitiveList/sizes: [9], sizes: [12, {$patch: append}], env: [{name: B}]}
    expected: [{apiVersion: wood.test/v1, kind: Lathe, sizes: [3, 6, 12], env: [{name: A}, {name: B}], metadata: {name: mill, annotations: {
      internal.config.kubernetes.io/seqindent: compact, config.k8s.io/id: "1"}}}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: An item that is restated whole is not ambiguous among those of its identity
    base: {bits: [{name: a, size: 1}, {name: a, size: 2}]}
    patch: {bits: [{name: a, size: 2}, {$patch: merge}]}
    unchanged: true
  - name: An item that is restated whole keeps its nulls
    base: {bits: [{name: a, size: null}]}
    patch: {bits: [{name: a, size: null}, {$patch: merge}]}
    unchanged: true
  - name: A null that joins a list is the counterpart of no item
    base: {bits: [{name: a, size: 1}]}
    patch: {bits: [{name: a, size: 1}, null]}
    result: {bits: [{name: a, size: 1}, null]}
  - name: With ifAbsent, an inner list with no key is kept unless it is empty
    base: {full: [a], empty: []}
    ops: [{op: merge, path: /spec, value: {full: [b], empty: [b]}, ifAbsent: true}]
    result: {full: [a], empty: [b]}
  - name: A new variable stands before its user, wherever among the others that is
    base: {env: [{name: A}, {name: B}, {name: C}, {name: USER, value: $(NEW)}, {name: D}]}
    patch: {env: [{name: NEW}]}
    result: {env: [{name: A}, {name: B}, {name: C}, {name: NEW}, {name: USER, value: $(NEW)}, {name: D}]}
  - name: An order that fights the references settles, so that a second render moves nothing
    host: kpt-render
    base: {env: [{name: A}, {name: B}, {name: C, value: $(E)}, {name: D, value: $(B)}, {name: E}]}
    patch: {$setElementOrder/env: [{name: D}, {name: A}, {name: C}, {name: B}]}
    result: {env: [{name: E}, {name: A}, {name: C, value: $(E)}, {name: B}, {name: D, value: $(B)}]}

- frame: {apiVersion: v1, kind: Service, metadata: {name: clock}, spec: HERE}
  cases:
  - name: An entry of an order that states no part of the key stands for no item
    base: {ports: [{port: 1}, {port: 2}]}
    patch: {$setElementOrder/ports: [{name: other}, {port: 2}, {port: 1}]}
    result: {ports: [{port: 2}, {port: 1}]}
  - name: A keyed list that is replaced still follows its order
    base: {ports: [{port: 9}]}
    patch: {$setElementOrder/ports: [{port: 2}, {port: 1}], ports: [{port: 1}, {port: 2}, {$patch: replace}]}
    result: {ports: [{port: 2}, {port: 1}]}
  - name: A string over a map is an error even where the map should be a string
    base: {type: {of: port}}
    patch: {type: NodePort}
    error: [type-mismatch]

- cases:
  - name: An item that lives on in a list inside a replaced map keeps its comments
    resources: |
      kind: Lathe
      spec:
        bits:
        # the large one
        - name: skew
          size: 1 # inches
    ops: [{op: replace, path: /spec, value: {bits: [{name: skew, size: 2}]}}]
    expectedText: |
      kind: Lathe
      spec:
        bits:
        # the large one
        - name: skew
          size: 2 # inches

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: HERE}}
  base: [{name: saw, image: saw}]
  cases:
  - name: A container that takes the place of the only one needs no image
    patch: [{name: saw, $patch: delete}, {name: drill}]
    result: [{name: drill}]
  - name: A container that the patch adds and deletes does not count against those that were there
    patch: [{name: plane, image: plane}, {name: plane, $patch: delete}, {name: drill}]
    error: [container-without-image, "only `saw`,"]
