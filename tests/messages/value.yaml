- command: [apply, -c, config.yaml]
  frame: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: kiln}\ndata: HERE"
  base: {heat: low}
  cases:
  - {name: YAML without a bar, ops: "data:\n  plan.yaml:\n    hours: 2\n    cool: slowly", result: {heat: low, plan.yaml: "hours: 2\ncool: slowly\n"}}
  - {name: JSON without quotes, ops: "data:\n  heat: {\"low\": true}", result: {heat: '{"low": true}'}}

- frame: "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: HERE"
  base: {model: "1.9"}
  cases:
  - {name: A plain no, ops: "spec:\n  lit: no", result: {model: "1.9", lit: false}}
  - {name: An inline number for a string, host: kustomize, spec: "patches:\n- patch: {metadata: {labels: {mode: 23}}}"}
  - {name: An inline number over a string, host: kustomize, spec: "patches:\n- patch: {spec: {model: 1.1}}"}
