- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: HERE}}
  base: [{name: saw, image: saw, tty: true}, {name: fan, image: fan}]
  cases:
  - name: A keyed list can be replaced
    patch: [{$patch: replace}, {name: drill, image: drill}]
    result: [{name: drill, image: drill}]
  - name: Nulls are removed from a keyed list that replaces another
    patch: [{$patch: replace}, {name: saw, image: saw, tty: null}]
    result: [{name: saw, image: saw}]
  - name: One item can be replaced in place
    patch: [{name: saw, image: band, $patch: replace}]
    result: [{name: saw, image: band}, {name: fan, image: fan}]
  - name: Saying merge in a keyed list or item is allowed
    patch: [{$patch: merge}, {name: saw, image: band, $patch: merge}]
    result: [{name: saw, image: band, tty: true}, {name: fan, image: fan}]
  - name: Deleting every item leaves an empty list
    entry: {options: {allowInvalid: true}}
    patch: [{name: saw, $patch: delete}, {name: fan, $patch: delete}]
    result: []
  - name: Deleting an item that is not there is a warning
    patch: [{name: drill, $patch: delete}]
    unchanged: true
    warning: [drill]
  - name: Deleting an item and adding it again replaces it
    base: [{name: saw, image: saw, tty: true}]
    patch: [{name: saw, $patch: delete}, {name: saw, image: band}]
    result: [{name: saw, image: band}]
  - name: A delete of the list beside other items is refused
    patch: [{$patch: delete}, {name: drill, image: drill}]
    error: [containers, $patch]
  - name: Append merges a keyed list and puts new items last
    patch: [{name: saw, image: band}, {name: drill, image: drill}, {$patch: append}]
    result: [{name: saw, image: band, tty: true}, {name: fan, image: fan}, {name: drill, image: drill}]
  - name: Prepend merges a keyed list and puts new items first
    patch: [{name: fan, image: turbo}, {name: drill, image: drill}, {$patch: prepend}]
    result: [{name: drill, image: drill}, {name: saw, image: saw, tty: true}, {name: fan, image: turbo}]
  - name: A new item is cleaned of nulls and directives
    base: []
    patch: [{name: drill, image: drill, tty: null, resources: {$patch: replace, limits: {cpu: 2}}}]
    result: [{name: drill, image: drill, resources: {limits: {cpu: 2}}}]
  - name: An unknown directive in a list is refused
    patch: [{$patch: insert}]
    error: [$patch, append]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [HERE]}}
  base: {name: saw}
  cases:
  - name: A lone delete removes the list
    base: {name: saw, env: [{name: TZ, value: UTC}]}
    patch: {name: saw, env: [{$patch: delete}]}
    result: {name: saw}
  - name: A list directive treats an absent list as empty
    patch: {name: saw, env: [{$patch: replace}, {name: TZ, value: UTC}], args: [--wet, {$patch: append}]}
    result: {name: saw, env: [{name: TZ, value: UTC}], args: [--wet]}
  - name: Deleting an item of an absent list adds no list
    patch: {name: saw, env: [{name: TZ, $patch: delete}]}
    unchanged: true
    warning: [TZ]
  - name: $deleteFromPrimitiveList removes every such value
    base: {name: saw, args: [--wet, --loud, --slow, --loud]}
    patch: {name: saw, $deleteFromPrimitiveList/args: [--loud, --absent]}
    result: {name: saw, args: [--wet, --slow]}
  - name: $deleteFromPrimitiveList on an absent list adds nothing
    patch: {name: saw, $deleteFromPrimitiveList/args: [--loud]}
    unchanged: true
  - name: Merge is append in a command
    base: {name: saw, command: [cut, --mm, "3"]}
    patch: {name: saw, command: [--mm, "6", {$patch: merge}]}
    result: {name: saw, command: [cut, --mm, "3", --mm, "6"]}

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, args: HERE}]}}
  base: [--wood, oak, --wet]
  cases:
  - name: Scalars are appended as one run, repeats included
    patch: [--wood, ash, {$patch: append}]
    result: [--wood, oak, --wet, --wood, ash]
  - name: Scalars are prepended as one run
    patch: [{$patch: prepend}, --wood, ash]
    result: [--wood, ash, --wood, oak, --wet]
  - name: A run that the list holds is not added again
    patch: [--wood, oak, {$patch: append}]
    unchanged: true
  - name: Values that are there, but not as a run, are added
    patch: [--wood, --wet, {$patch: append}]
    result: [--wood, oak, --wet, --wood, --wet]
  - name: Merge is append in args
    patch: [--wood, ash, {$patch: merge}]
    result: [--wood, oak, --wet, --wood, ash]
  - name: Replace in a list with no key does not reach the output
    patch: [--dry, {$patch: replace}]
    result: [--dry]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {bits: HERE}}
  cases:
  - name: Merge adds the scalars that are not there yet
    base: [gouge, skew]
    patch: [skew, parting, {$patch: merge}]
    result: [gouge, skew, parting]
  - name: Merge adds the maps that are not there yet, where items have no identity
    base: [{mm: 3}, {mm: 6}]
    patch: [{mm: 6}, {mm: 9}, {$patch: merge}]
    result: [{mm: 3}, {mm: 6}, {mm: 9}]
  - name: Append edits nothing in a list with no key
    base: [{name: gouge, mm: 3}]
    patch: [{name: gouge, mm: 3}, {name: gouge, mm: 6}, {$patch: append}]
    result: [{name: gouge, mm: 3}, {name: gouge, mm: 6}]
  - name: Prepend puts new maps first
    base: [{mm: 3}]
    patch: [{mm: 1}, {mm: 2}, {$patch: prepend}]
    result: [{mm: 1}, {mm: 2}, {mm: 3}]
  - name: Merge reaches inner lists that have an identity, and replaces another only if nothing is lost
    base: [{name: gouge, grips: [{name: ash}], sizes: [3]}, {name: skew}]
    patch: [{name: gouge, grips: [{name: oak}], sizes: [6, 3]}, {$patch: merge}]
    result: [{name: gouge, grips: [{name: ash}, {name: oak}], sizes: [6, 3]}, {name: skew}]
  - name: An item is deleted by its identity
    base: [{name: gouge}, {name: skew}]
    patch: [{name: gouge, $patch: delete}]
    result: [{name: skew}]
  - name: A directive deep in an item makes every list around it merge
    base: [{name: gouge, grips: [{name: ash, cap: {mm: 3}}, {name: oak}]}, {name: skew}]
    patch: [{name: gouge, grips: [{name: ash, cap: {$patch: delete}}]}]
    result: [{name: gouge, grips: [{name: ash}, {name: oak}]}, {name: skew}]
  - name: An item delete with neither key nor identity is refused
    base: [{mm: 3}, {mm: 6}]
    patch: [{mm: 3, $patch: delete}]
    error: [bits, mergeKeys]
  - name: A directive inside a list of several items with neither key nor identity is refused
    base: [{mm: 3, uses: [bowls]}, {mm: 6}]
    patch: [{mm: 3, uses: [cups, {$patch: append}]}]
    error: [bits, mergeKeys, JSON patch]
  - name: A directive inside an item needs no identity where the list is empty
    base: []
    patch: [{mm: 3, uses: [cups, {$patch: append}]}]
    result: [{mm: 3, uses: [cups]}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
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
