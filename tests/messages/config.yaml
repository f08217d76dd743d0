- command: [apply, -c, config.yaml]
  resources: "kind: Kiln\n"
  patch: {heat: 900}
  cases:
  - {name: Another kind, config: "apiVersion: krm-patch.dev/v2\nkind: Patches"}
  - {name: A patch in place of a config, config: "spec: {heat: 900}"}
  - {name: A misspelt field, entry: {taget: {kind: Kiln}}}
  - {name: A misspelt field of a target, entry: {target: {knd: Kiln}}}
  - {name: An option at the wrong level, entry: {allowNoMatch: "true"}}
  - {name: A part of the patch at the wrong level, entry: {spec: {heat: 900}}}
  - {name: An apiVersion in a target, entry: {target: {apiVersion: v1}}}
  - {name: A wrong type of patch, entry: {type: json6902}}
  - {name: An option that is no boolean, entry: {options: {strict: always}}}
  - {name: A map in place of the list of patches, spec: "patches:\n  patch: {heat: 900}"}
  - {name: Both patch and path, entry: {path: heat.yaml}}
  - {name: No patch, spec: "patches:\n- target: {kind: Kiln}"}
  - {name: A blank name, entry: {target: "{kind: Kiln, name: }"}}
  - {name: A blank patch, spec: "patches:\n- patch: ''"}
  - {name: Our field on another kind, config: "patches: []\nexclude: [{name: kiln}]\napiVersion: kustomize.config.k8s.io/v1beta1"}
  - name: A provider's patch with a header and no target
    config: "apiVersion: operator.cluster.x-k8s.io/v1alpha2\nkind: CoreProvider\nspec:\n  patches:\n  - patch: {kind: Kiln, heat: 900}"
  - {name: A glob, entry: {target: {name: "*"}}}
  - {name: A pattern in a selector, entry: {target: {labelSelector: fuel=wood.*}}}
  - {name: Unused merge keys, entry: {mergeKeys: [{path: /shelves, keys: [level]}]}}
  - name: Errors in several patches, and a warning
    spec: |
      patches:
      - {target: {kind: Oven}, patch: {heat: 900}}
      - patch: [{op: remove, path: /door}]
      - {target: {kind: Kiln}, pach: {heat: 900}}
  - {name: The lines of a patch file, spec: "patches:\n- path: door.yaml", files: {door.yaml: "# Open.\n- {op: remove, path: /door}"}}
- resources: "kind: Kiln\n"
  host: kustomize
  cases:
  - {name: The lines of a patch under kustomize, ops: "- op: remove\n  path: /door"}
  - {name: The lines of a config under kustomize, patch: {heat: 900}, entry: {taget: {kind: Kiln}}}
- resources: "kind: Kiln\n"
  spec: "params: {heat: 900}\npatches:\n- patch: {door: open}"
  cases:
  - {name: A parameter that is not there, command: [apply, -c, config.yaml, --set, haet=1]}
  - {name: A parameter of another type, command: [apply, -c, config.yaml, --set, heat=high]}
