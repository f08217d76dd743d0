- frame: "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: HERE"
  base: {}
  spec: |
    params: {tag: "1.9", count: 1, share: 0.5, wet: false, pots: [jug], door: {side: left, open: true}}
    patches:
    - patch: |
        spec: {$expr: params}
  cases:
  - name: An expression reads the defaults
    result: {tag: "1.9", count: 1, share: 0.5, wet: false, pots: [jug], door: {side: left, open: true}}
  - name: Each override has the type of its default
    args: [--set, tag=1.10, --set, count=3, --set, share=2, --set, wet=true, --set, "pots=[cup, mug]", --set, "door.side=a=b"]
    result: {tag: "1.10", count: 3, share: 2, wet: true, pots: [cup, mug], door: {side: a=b, open: true}}
  - name: An unknown name is an error
    args: [--set, cuont=3]
    error: [no parameter `cuont`, "write `count`"]
  - name: A value of another type is an error that does not show it
    args: [--set, count=hunter2]
    error: ["`count` takes a whole number"]
    hides: [hunter2]
  - name: A number that would lose its spelling is an error
    args: [--set, share=1.10]
    error: [shortest decimal form]
  - name: So is such a default
    spec: {params: {tag: 1.10}, patches: []}
    error: [loses its spelling]
  - name: So is a default that may be a boolean or text
    spec: {params: {country: no}, patches: []}
    error: [a boolean or text]
