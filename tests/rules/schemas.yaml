- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  files:
    crds/README.md: "Not a schema: [at all"
    crds/lathe.yaml: &crd |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: lathes.wood.test}
      spec:
        group: wood.test
        names: {kind: Lathe, plural: lathes}
        versions:
        - name: v0
          schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
            bits: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [mm], items: {type: object}}}}}}}
        - name: v1
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    bits: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [form], items: {type: object}}
                    woods: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                    env: {type: array, x-kubernetes-list-type: atomic, items: {type: object}}
                    volumes: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [nfs], items: {type: object}}
                    guard: {type: object, properties: {locked: {type: boolean}, answer: {type: string}}}
                    racks:
                      type: object
                      additionalProperties:
                        {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [form], items: {type: object}}
    v2.json: |
      {"swagger": "2.0", "definitions": {
        "wood.Lathe": {"type": "object", "properties": {"spec": {"$ref": "#/definitions/wood.Spec"}},
          "x-kubernetes-group-version-kind": [{"group": "wood.test", "version": "v1", "kind": "Lathe"}]},
        "wood.Spec": {"type": "object", "properties": {"spare": {"$ref": "#/definitions/wood.Spec"},
          "bits": {"type": "array", "items": {"type": "object"},
            "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "form"}}}}}
    v3.yaml: |
      openapi: 3.0.0
      components:
        schemas:
          wood.Lathe:
            type: object
            x-kubernetes-group-version-kind: [{group: wood.test, version: v1, kind: Lathe}]
            properties:
              spec: {allOf: [{$ref: "#/components/schemas/wood.Spec"}]}
          wood.Spec:
            type: object
            properties:
              bits: {type: array, items: {type: object}, x-kubernetes-list-map-keys: [form]}
  base: {bits: [{form: v, mm: 3}]}
  result: {bits: [{form: v, mm: 3}, {form: u, mm: 3}]}
  cases:
  - name: A CRD in a file gives the keys of the resource's version
    spec: {schemas: [crds/lathe.yaml], patches: [{patch: {spec: {bits: [{form: u, mm: 3}]}}}]}
  - name: A folder gives its schemas, and its other files are passed over
    spec: {schemas: [crds/], patches: [{patch: {spec: {bits: [{form: u, mm: 3}]}}}]}
  - name: OpenAPI v2 gives keys by its patch markers
    spec: {schemas: [v2.json], patches: [{patch: {spec: {bits: [{form: u, mm: 3}]}}}]}
  - name: OpenAPI v3 gives keys by its list map keys alone
    spec: {schemas: [v3.yaml], patches: [{patch: {spec: {bits: [{form: u, mm: 3}]}}}]}
  - name: A schema may refer to itself
    base: {spare: {spare: {bits: [{form: v}]}}}
    spec: {schemas: [v2.json], patches: [{patch: {spec: {spare: {spare: {bits: [{form: u}]}}}}}]}
    result: {spare: {spare: {bits: [{form: v}, {form: u}]}}}
  - name: A set is a union, with new values last
    base: {woods: [oak, ash]}
    spec: {schemas: [crds/], patches: [{patch: {spec: {woods: [elm]}}}]}
    result: {woods: [oak, ash, elm]}
  - name: Keys are found under additionalProperties
    base: {racks: {top: [{form: v}]}}
    spec: {schemas: [crds/], patches: [{patch: {spec: {racks: {top: [{form: u}]}}}}]}
    result: {racks: {top: [{form: v}, {form: u}]}}
  - name: Atomic in a CRD does not stop a shape from merging
    base: {env: [{name: TZ, value: UTC}]}
    spec: {schemas: [crds/], patches: [{patch: {spec: {env: [{name: RPM, value: low}]}}}]}
    result: {env: [{name: TZ, value: UTC}, {name: RPM, value: low}]}
  - name: A CRD's key comes before a shape's
    base: {volumes: [{name: logs, nfs: a}]}
    spec: {schemas: [crds/], patches: [{patch: {spec: {volumes: [{name: dust, nfs: a}]}}}]}
    result: {volumes: [{name: dust, nfs: a}]}
  - name: The user's key comes before a CRD's
    spec: {schemas: [crds/], mergeKeys: [{path: /spec/bits, keys: [mm]}],
      patches: [{patch: {spec: {bits: [{form: u, mm: 3}]}}}]}
    result: {bits: [{form: u, mm: 3}]}
  - name: A user's schema gives parents, and types for a plain yes
    base: {}
    spec: {schemas: [crds/], patches: [{patch: [{op: add, path: /spec/guard/locked, value: yes},
      {op: add, path: /spec/guard/answer, value: yes}]}]}
    result: {guard: {locked: true, answer: "yes"}}
  - name: A user's schemas are added to the bundled ones
    frame: {apiVersion: v1, kind: Service, metadata: {name: mill}, spec: {ports: HERE}}
    base: [{port: 70, name: a}]
    spec: {schemas: [v2.json, v3.yaml], patches: [{patch: {spec: {ports: [{port: 71, name: b}]}}}]}
    result: [{port: 71, name: b}, {port: 70, name: a}]
  - name: Under kpt a schema's path starts at the package
    host: kpt-render
    spec: {schemas: [crds/], patches: [{patch: {spec: {bits: [{form: u, mm: 3}]}}}]}
  - name: --root widens the folder for schemas
    args: [--root, ..]
    files: {../common/lathe.yaml: *crd}
    spec: {schemas: [../common], patches: [{patch: {spec: {bits: [{form: u, mm: 3}]}}}]}

- resources:
  - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: [{form: v}]}}
  - *crd
  cases:
  - name: A CRD among the items gives keys, wherever it stands
    patch: {kind: Lathe, spec: {bits: [{form: u}]}}
    changed: [Lathe/mill]
    keeps: ["bits: [{form: v}, {form: u}]"]
  - name: A missing schema is named
    spec: {schemas: [absent.json], patches: []}
    error: [absent.json]
  - name: A file that holds no schema is named
    files: {notes.yaml: {wood: oak}}
    spec: {schemas: [notes.yaml], patches: []}
    error: [notes.yaml]
  - name: A schema that cannot be parsed is named
    files: {crds/broken.yaml: "kind: [CustomResourceDefinition"}
    spec: {schemas: [crds], patches: []}
    error: [broken.yaml]

- cases:
  - name: Bundled CRDs give keys
    frame: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: HERE}}
    base: [{name: plain, port: 70}, {name: safe, port: 71}]
    patch: [{name: safe, port: 72}]
    result: [{name: plain, port: 70}, {name: safe, port: 72}]
  - name: A kind of another group does not borrow a built-in kind's keys
    frame: {apiVersion: wood.test/v1, kind: Service, metadata: {name: mill}, spec: {ports: HERE}}
    base: [{port: 70}]
    patch: [{port: 71}]
    error: [list-would-lose]
