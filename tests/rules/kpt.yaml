- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {args: [--wet, --slow], bits: [{mm: 3}]}
  host: kpt-render
  cases:
  - name: A patch that a second render would not repeat applies
    patch: {args: [--loud, {$patch: append}]}
    result: {args: [--wet, --slow, --loud], bits: [{mm: 3}]}
  - name: A flag appended by a dash is refused, with the stable spelling
    ops: [{op: add, path: /spec/args/-, value: --loud}]
    error: [--loud, "op: merge"]
  - name: A remove by index is refused, with the stable spelling
    ops: [{op: remove, path: /spec/args/0}]
    error: ["[=--wet]"]
  - name: A patch that would fail on its own result is refused
    ops: [{op: test, path: /spec/args/0, value: --wet}, {op: replace, path: /spec/args/0, value: --dry}]
    error: []
  - name: The stable spellings apply
    ops: [{op: merge, path: "/spec/args/[=--loud]", value: --loud}, {op: remove, path: "/spec/args/[=--wet]"}]
    result: {args: [--slow, --loud], bits: [{mm: 3}]}
  - name: A new map is appended
    ops: [{op: add, path: /spec/bits/-, value: {mm: 6}}]
    result: {args: [--wet, --slow], bits: [{mm: 3}, {mm: 6}]}
  - name: Adding a map that the list holds does nothing
    ops: [{op: add, path: /spec/bits/-, value: {mm: 3}}, {op: add, path: /spec/bits/0, value: {mm: 3}}]
    unchanged: true
  - name: A path that is already gone is only a warning
    ops: [{op: remove, path: /spec/belt}, {op: remove, path: "/spec/args/[=--loud]"}]
    unchanged: true
    warning: [belt, --loud]
  - name: A move can be rendered
    ops: [{op: move, from: /spec/bits, path: /spec/spare}]
    result: {args: [--wet, --slow], spare: [{mm: 3}]}
  - name: A resource that is already deleted is only a warning
    ops: {kind: Lathe, metadata: {name: scrap}, $patch: delete}
    unchanged: true
    warning: [scrap]
  - name: A resource that is already renamed is only a warning
    entry: {target: {name: old-mill}}
    ops: [{op: replace, path: /metadata/name, value: mill}]
    unchanged: true
    warning: [old-mill]
  - name: A misspelt name is still an error
    entry: {target: {name: mil}}
    patch: {rpm: 60}
    error: [allowNoMatch]
  - name: A rename can be rendered, and a later patch may use the old name
    spec: |
      patches:
      - {target: {name: mill}, patch: [{op: replace, path: /metadata/name, value: shop}]}
      - {target: {name: mill}, patch: {spec: null}}
    expected: [{apiVersion: wood.test/v1, kind: Lathe, metadata: {name: shop}}]
  - name: A delete can be rendered
    ops: {kind: Lathe, metadata: {name: mill}, $patch: delete}
    expected: []
  - name: kpt fn eval makes no second run
    host: kpt-eval
    ops: [{op: add, path: /spec/args/-, value: --loud}, {op: add, path: /spec/bits/-, value: {mm: 3}}]
    result: {args: [--wet, --slow, --loud], bits: [{mm: 3}, {mm: 3}]}
  - name: Under kpt fn eval a missing path is an error
    host: kpt-eval
    ops: [{op: remove, path: /spec/belt}]
    error: [belt]

- resources:
  - {apiVersion: wood.test/v1, kind: Lathe, spec: {bits: [{name: gouge}, {name: skew}]},
    metadata: {name: mill, annotations: {internal.config.kubernetes.io/id: "4", config.k8s.io/id: "4"}}}
  host: kpt-eval
  cases:
  - name: A resource whose items shift back loses kpt's ids
    patch: {spec: {bits: [{name: awl}, {$patch: prepend}]}}
    expected: &shifted
    - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill},
      spec: {bits: [{name: awl}, {name: gouge}, {name: skew}]}}
  - name: So it does in a render, and by a JSON patch
    host: kpt-render
    ops: [{op: add, path: /spec/bits/0, value: {name: awl}}]
    expected: *shifted
  - name: A resource whose items shift forward loses kpt's ids
    patch: {spec: {bits: [{name: gouge, $patch: delete}]}}
    expected: [{apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: [{name: skew}]}}]
  - name: An edit in place and an appended item keep kpt's ids
    patch: {spec: {bits: [{name: skew, mm: 6}, {name: awl}, {$patch: merge}]}}
    changed: [Lathe/mill]
    keeps: &ids ['internal.config.kubernetes.io/id: "4"', ' config.k8s.io/id: "4"']
  - name: Appended items that take another order among themselves keep kpt's ids
    entry: {mergeKeys: [{path: /spec/bits, keys: [name]}]}
    patch: {spec: {bits: [{name: awl}, {name: bur}], $setElementOrder/bits: [{name: gouge}, {name: skew}, {name: bur}, {name: awl}]}}
    changed: [Lathe/mill]
    keeps: *ids
  - name: Under kustomize the ids stay when items move
    host: kustomize
    patch: {spec: {bits: [{name: awl}, {$patch: prepend}]}}
    changed: [Lathe/mill]
    keeps: *ids

- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}, data: {mm: "3"}}
  - {apiVersion: v1, kind: ConfigMap, data: {cut: plank},
    metadata: {name: oak, annotations: {internal.config.kubernetes.io/path: parts/cut.yaml}}}
  expected:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}, data: {mm: "3", cut: plank}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}, data: {cut: plank}}
  host: kpt-render
  cases:
  - name: A patch file may arrive as an item, and shares its target's identity without harm
    spec: {patches: [{path: parts/cut.yaml}]}
    keeps: [resources.yaml, parts/cut.yaml]
  - name: A patch file may arrive as an item in kpt fn eval, and its path may start with a dot
    host: kpt-eval
    spec: {patches: [{path: ./parts/cut.yaml}]}
  - name: A catch-all target spares a patch file
    spec: {patches: [{path: parts/cut.yaml}, {target: {}, patch: {data: {mm: "6"}}}]}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}, data: {mm: "6", cut: plank}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak}, data: {cut: plank}}

- cases:
  - name: With no items selected, the answer is still a ResourceList
    resources: []
    patch: {kind: Log, spec: {mm: 3}}
    unchanged: true
    warning: [Log]
  - name: An item with no header at all comes back as it was
    host: kpt-eval
    resources: [{resources: [oak.yaml]}, {apiVersion: wood.test/v1, kind: Log, metadata: {name: oak}}]
    patch: {kind: Log, spec: {mm: 3}}
    changed: [Log/oak]

- cases:
  - name: The patch file of another config in the package is no resource
    resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, annotations: {internal.config.kubernetes.io/path: oak.yaml,
        internal.config.kubernetes.io/package-path: /yard/shed}}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash, annotations: {internal.config.kubernetes.io/path: cuts/ash.yaml,
        internal.config.kubernetes.io/package-path: /yard/shed}}}
    - {apiVersion: krm-patch.dev/v1, kind: Patches, spec: {patches: [{path: ./cuts/ash.yaml}]}, metadata: {name: other,
        annotations: {internal.config.kubernetes.io/path: configs/other.yaml, internal.config.kubernetes.io/package-path: /yard/shed}}}
    entry: {target: {kind: ConfigMap}}
    patch: {data: {cut: "1"}}
    changed: [ConfigMap/oak]
  - name: Arguments of kpt fn eval that lack the patch are told so
    resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: oak}}]
    config: {apiVersion: v1, kind: ConfigMap, metadata: {name: function-input}, data: {kind: ConfigMap, pach: "data: {}"}}
    error: [data.patch]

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
