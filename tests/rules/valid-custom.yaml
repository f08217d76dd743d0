- frame: {apiVersion: wood.test/v1, kind: Kiln, metadata: {name: dry}, spec: HERE}
  base: {heat: 50}
  entry: {target: {kind: Kiln}}
  files:
    kiln.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: kilns.wood.test}
      spec:
        group: wood.test
        names: {kind: Kiln}
        versions:
        - name: v1
          schema:
            openAPIV3Schema:
              type: object
              properties:
                metadata: {type: object, properties: {name: {type: string, maxLength: 5}}}
                spec:
                  type: object
                  required: [heat, fuel]
                  x-kubernetes-validations:
                  - {rule: "self.heat <= self.max__dash__heat", message: too hot}
                  - {rule: "!has(self.warm) || self.warm < self.cool"}
                  - {rule: "!has(self.note) || self.note.isPoem()"}
                  - {rule: "self.heat == oldSelf.heat"}
                  - {rule: "!has(self.ratio) || self.ratio / 2.0 >= 0.5"}
                  - {rule: "!has(self.door) || self.door.startsWith('/')", message: no slash}
                  properties:
                    count: {type: integer, format: int32}
                    heat: {type: integer, minimum: 0, exclusiveMinimum: true, multipleOf: 5}
                    max-heat: {type: integer, default: 100}
                    fuel: {type: string, enum: [oak, gas], default: oak}
                    warm: {type: string, format: duration}
                    cool: {type: string, format: duration, default: 2h}
                    note: {type: string, nullable: true, pattern: '^\p{L}+$'}
                    ratio: {type: number}
                    door: {type: string, maxLength: 4}
                    size: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                    since: {type: string, format: date-time}
                    values: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: integer}}}
                    tags: {type: array, maxItems: 2, x-kubernetes-list-type: set, items: {type: string}}
                    racks:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [row, side]
                      items: {type: object, properties: {row: {type: integer}, side: {type: string, default: left}}}
                    vent:
                      type: object
                      oneOf: [{required: [fan]}, {required: [flue]}]
                      properties: {fan: {type: boolean}, flue: {type: boolean}}
  cases:
  - {name: A default satisfies required and rules on updates are left out, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {heat: 100}}}]}, result: {heat: 100}}
  - {name: A rule sees defaults, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {heat: 105}}}]}, error: [too hot]}
  - {name: A rule is affected by each field that it names, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {max-heat: 5}}}]}, error: [too hot]}
  - {name: A rule compares durations as durations, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {warm: 30m}}}]}, changed: [Kiln/dry]}
  - {name: A rule with no message is quoted, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {warm: 10h}}}]}, error: [self.warm < self.cool]}
  - {name: A whole number is a double where the schema says so, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {ratio: 0}}}]}, error: [self.ratio]}
  - {name: A rule or pattern that cannot be evaluated refuses nothing, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {note: "1"}}}]}, changed: [Kiln/dry]}
  - {name: A placeholder passes a rule that reads it, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {door: "${DOOR}"}}}]}, changed: [Kiln/dry]}
  - {name: A placeholder excuses no other rule, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {door: "${DOOR}", heat: 105}}}]}, error: [too hot]}
  - {name: A required field is removed, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {heat: null}}}]}, error: ["`heat`: Required"]}
  - {name: An exclusive bound, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {heat: 0}}}]}, error: [greater than 0]}
  - {name: The format int32 is not enforced, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {count: 5000000000}}}]}, changed: [Kiln/dry]}
  - {name: A multiple, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {heat: 51}}}]}, error: [multiple of 5]}
  - {name: An enum, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {fuel: Gas}}}]}, error: ["write `gas`"]}
  - {name: An empty string is a value in a custom kind, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {fuel: ""}}}]}, error: [Unsupported]}
  - {name: Length counts characters, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {door: /äöü}}}]}, changed: [Kiln/dry]}
  - {name: A string that is too long, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {door: /door}}}]}, error: [at most 4 characters]}
  - {name: A format, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {since: yesterday}}}]}, error: [a date and time]}
  - {name: An int-or-string takes no fraction, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {size: 0.5}}}]}, error: ['write `"0.5"`']}
  - {name: Too many items, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {tags: [a, b, c]}}}]}, error: [at most 2 items]}
  - {name: A null item, spec: {schemas: [kiln.yaml], patches: [{patch: [{op: add, path: /spec/tags, value: [null]}]}]}, error: [not null]}
  - {name: A null field is dropped, spec: {schemas: [kiln.yaml], patches: [{patch: [{op: add, path: /spec/fuel, value: null}]}]}, changed: [Kiln/dry]}
  - name: A list's keys are unique after defaults
    spec: {schemas: [kiln.yaml], patches: [{patch: [{op: add, path: /spec/racks, value: [{row: 1}, {row: 1, side: left}]}]}]}
    error: [Duplicate value]
  - {name: One branch of oneOf, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {vent: {fan: true}}}}]}, changed: [Kiln/dry]}
  - {name: No branch of oneOf, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {vent: {}}}}]}, error: ["set one of `fan`, `flue`"]}
  - {name: Two branches of oneOf, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {vent: {fan: true, flue: true}}}}]}, error: [oneOf]}
  - {name: An exact CRD refuses any unknown field, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {humidity: 1}}}]}, error: [humidity]}
  - {name: Unless it keeps them, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {values: {b: [1]}, open: {b: 1}}}}]}, changed: [Kiln/dry]}
  - {name: A map that keeps unknown fields is still a map, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {values: a}}}]}, error: [a map]}
  - {name: A CRD may restrict the name, spec: {schemas: [kiln.yaml], patches: [{patch: [{op: replace, path: /metadata/name, value: drying}]}]}, error: [at most 5]}
  - {name: With no schema only metadata is checked, patch: {humidity: [1]}, changed: [Kiln/dry]}

- resources: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: helmreleases.helm.toolkit.fluxcd.io}
    spec:
      group: helm.toolkit.fluxcd.io
      scope: Namespaced
      names: {kind: HelmRelease, plural: helmreleases}
      versions:
      - name: v2
        served: true
        storage: true
        schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {value: {type: integer}}}}}}
    ---
    {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: mill}, spec: {}}
  entry: {target: {kind: HelmRelease}}
  cases:
  - {name: A CRD among the items comes before the bundled one, patch: {spec: {value: 1}}, changed: [HelmRelease/mill]}
  - {name: A CRD among the items is exact, patch: {spec: {suspend: true}}, error: [suspend]}
  - name: A CRD's own schema is checked below items
    entry: {target: {kind: CustomResourceDefinition}}
    ops: [{op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/tags, value: {type: array, items: {type: string, maxLenght: 1}}}]
    error: ["write `maxLength`"]
  - name: A CRD among the items counts as the patches leave it
    spec:
      patches:
      - {target: {kind: HelmRelease}, patch: {spec: {heat: 1}}}
      - target: {kind: CustomResourceDefinition}
        patch: [{op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat, value: {type: integer}}]
    changed: [CustomResourceDefinition/helmreleases.helm.toolkit.fluxcd.io, HelmRelease/mill]

- frame: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: mill}, spec: HERE}
  base: {interval: 1h, chart: {spec: {chart: mill, sourceRef: {kind: HelmRepository, name: a}}}}
  cases:
  - {name: A field at another depth in a bundled CRD, patch: {chart: {version: 2.0.0}}, error: [/spec/chart/spec/version]}
  - {name: Any other unknown field of a bundled CRD is a warning, patch: {humidity: 1}, changed: [HelmRelease/mill], warning: [unknown-field]}
  - {name: A field of metadata at the root, ops: [{op: add, path: /labels, value: {a: b}}], error: [/metadata/labels]}
  - {name: Helm values are free, patch: {values: {interval: [1], value: a}}, changed: [HelmRelease/mill]}

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {template: {spec: {containers: [HERE]}}}}
  base: {name: saw, image: saw}
  cases:
  - {name: A pod template is checked in a kind with no schema, patch: {name: saw, imagePullPolicy: always}, error: ["write `Always`"]}
  - {name: So are its fields, ops: [{op: add, path: /spec/template/spec/containers/0/arg, value: [a]}], error: ["write `args`"]}

- frame: {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: mill}, spec: {template: {spec: HERE}}}
  base: {containers: [{image: saw}]}
  cases:
  - name: A CRD that spells out its pod template decides which fields it has and needs
    patch: {timeoutSeconds: 5, containers: [{readinessProbe: {httpGet: {path: /}}}]}
    changed: [Service/mill]
  - {name: Its enums are still those of Kubernetes, patch: {containers: [{imagePullPolicy: always}]}, error: ["write `Always`"], messages: 1}

- frame: {apiVersion: v1, kind: Service, metadata: {name: mill}, spec: HERE}
  base: {ports: [{port: 80}]}
  files:
    cluster.json: |
      {"swagger": "2.0", "info": {"title": "Kubernetes"}, "definitions": {"io.k8s.api.core.v1.Service": {
        "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Service"}],
        "properties": {
          "metadata": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"},
          "spec": {"$ref": "#/definitions/io.k8s.api.core.v1.ServiceSpec"}}},
        "io.k8s.api.core.v1.ServiceSpec": {"properties": {
          "ports": {"type": "array"}, "types": {"type": "string"}, "internalTrafficPolicy": {"type": "string", "enum": ["Zone"]}}}}}
  cases:
  - name: A cluster's OpenAPI allows its newer fields and values
    spec: {schemas: [cluster.json], patches: [{patch: {spec: {types: a, internalTrafficPolicy: Zone}}}]}
    changed: [Service/mill]
  - name: A cluster's OpenAPI refuses a field that it lacks
    spec: {schemas: [cluster.json], patches: [{patch: {spec: {trafficDistribution: PreferClose}}}]}
    error: [trafficDistribution]

- frame: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: mill}, spec: HERE}
  base: {interval: 1h, heat: 1, chartRef: {kind: OCIRepository, name: a}}
  files:
    cluster.json: |
      {"swagger": "2.0", "info": {"title": "Kubernetes"}, "definitions": {"io.fluxcd.toolkit.helm.v2.HelmRelease": {
        "x-kubernetes-group-version-kind": [{"group": "helm.toolkit.fluxcd.io", "version": "v2", "kind": "HelmRelease"}],
        "properties": {
          "metadata": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"},
          "spec": {"type": "object", "required": ["interval", "heat"]}}}}}
    crd.yaml: |
      kind: CustomResourceDefinition
      spec:
        group: helm.toolkit.fluxcd.io
        names: {kind: HelmRelease}
        versions: [{name: v2, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, required: [heat]}}}}}]
  cases:
  - name: OpenAPI v2 has no defaults, so a missing field is a warning
    spec: {schemas: [cluster.json], patches: [{patch: {spec: {heat: null}}}]}
    changed: [HelmRelease/mill]
    warning: [may-be-invalid]
  - name: Unless the bundled CRD requires it too
    spec: {schemas: [cluster.json], patches: [{patch: {spec: {interval: null}}}]}
    error: ["`interval`: Required"]
  - name: A CRD counts rather than OpenAPI v2, whichever is listed first
    spec: {schemas: [cluster.json, crd.yaml], patches: [{patch: {spec: {heat: null}}}]}
    error: ["`heat`: Required"]

- frame: {apiVersion: wood.test/v1, kind: Kiln, metadata: {name: dry}, spec: HERE}
  base: {}
  files:
    kiln.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: kilns.wood.test}
      spec:
        group: wood.test
        names: {kind: Kiln}
        versions:
        - name: v1
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    nets: {type: array, items: {type: string, format: cidr}}
                    pair: {type: array, minItems: 2, maxItems: 2, items: {type: string}}
                    heat: {type: number, minimum: 5}
                    wait: {type: string, pattern: '^[0-9]+h$'}
  cases:
  - {name: A range of addresses may have one address, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {nets: [10.0.0.1/32, "fd00::1/128"]}}}]}, changed: [Kiln/dry]}
  - {name: A range has no more bits than its address, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {nets: [10.0.0.0/33]}}}]}, error: ["an address range"]}
  - {name: A list may have exactly as many items as its bounds allow, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {pair: [a, b]}}}]}, changed: [Kiln/dry]}
  - {name: A number may equal an inclusive bound, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {heat: 5}}}]}, changed: [Kiln/dry]}
  - {name: A duration is corrected to fit its pattern, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {wait: 2 days}}}]}, error: ["write `48h`"]}
  - {name: A quoted fraction loses its quotes, spec: {schemas: [kiln.yaml], patches: [{patch: {spec: {heat: "5.5"}}}]}, error: ["write `5.5`"]}
