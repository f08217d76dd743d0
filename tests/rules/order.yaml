- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {initContainers: HERE}}
  base: [{name: cut}, {name: sand}, {name: oil}]
  cases:
  - name: A new item goes first in a built-in list when the patch names no other
    patch: [{name: dry, image: kiln}]
    result: [{name: dry, image: kiln}, {name: cut}, {name: sand}, {name: oil}]
  - name: An edited item stays where it is
    patch: [{name: sand, image: belt}]
    result: [{name: cut}, {name: sand, image: belt}, {name: oil}]
  - name: Naming an item does not move it
    patch: [{name: oil}]
    unchanged: true
  - name: A new item follows the existing item named before it
    patch: [{name: sand}, {name: dry, image: kiln}]
    result: [{name: cut}, {name: sand}, {name: dry, image: kiln}, {name: oil}]
  - name: A new item listed before an existing one goes first
    patch: [{name: dry, image: kiln}, {name: sand}]
    result: [{name: dry, image: kiln}, {name: cut}, {name: sand}, {name: oil}]
  - name: Naming the last item appends
    patch: [{name: oil}, {name: dry, image: kiln}]
    result: [{name: cut}, {name: sand}, {name: oil}, {name: dry, image: kiln}]
  - name: A new item between two named ones follows the first of them
    patch: [{name: cut}, {name: dry, image: kiln}, {name: oil}]
    result: [{name: cut}, {name: dry, image: kiln}, {name: sand}, {name: oil}]
  - name: Items listed against the base's order move, with a warning
    patch: [{name: oil}, {name: cut}]
    result: [{name: sand}, {name: oil}, {name: cut}]
    warning: [initContainers]
  - name: Deleting an item does not count as naming it
    patch: [{name: sand, $patch: delete}, {name: dry, image: kiln}]
    result: [{name: dry, image: kiln}, {name: cut}, {name: oil}]

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: HERE}
  base: {initContainers: [{name: cut}, {name: sand}, {name: oil}]}
  cases:
  - name: $setElementOrder reorders a list that the patch does not otherwise touch
    patch: {$setElementOrder/initContainers: [{name: oil}, {name: cut}, {name: sand}]}
    result: {initContainers: [{name: oil}, {name: cut}, {name: sand}]}
  - name: $setElementOrder places a new item
    patch: {$setElementOrder/initContainers: [{name: cut}, {name: sand}, {name: dry}, {name: oil}],
      initContainers: [{name: dry, image: kiln}]}
    result: {initContainers: [{name: cut}, {name: sand}, {name: dry, image: kiln}, {name: oil}]}
  - name: $setElementOrder must list every item of the patch
    patch: {$setElementOrder/initContainers: [{name: cut}, {name: oil}], initContainers: [{name: dry, image: kiln}]}
    error: [$setElementOrder]
  - name: $setElementOrder for a list that is not there adds nothing
    patch: {$setElementOrder/volumes: [{name: logs}]}
    unchanged: true

- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: {containers: [{name: saw, env: HERE}]}}
  base: [{name: DIR, value: /logs}, {name: OUT, value: $(DIR)/out}]
  cases:
  - name: An edited variable stays behind the one it uses
    patch: [{name: OUT, value: $(DIR)/new}]
    result: [{name: DIR, value: /logs}, {name: OUT, value: $(DIR)/new}]
  - name: A new variable stands after the one it uses
    base: [{name: DIR, value: /logs}]
    patch: [{name: TMP, value: $(DIR)/tmp}]
    result: [{name: DIR, value: /logs}, {name: TMP, value: $(DIR)/tmp}]
  - name: A new variable stands after all that it uses
    patch: [{name: ALL, value: $(OUT)+$(DIR)}]
    result: [{name: DIR, value: /logs}, {name: OUT, value: $(DIR)/out}, {name: ALL, value: $(OUT)+$(DIR)}]
  - name: An edited variable moves behind one that it now uses
    base: [{name: OUT, value: /out}, {name: DIR, value: /logs}]
    patch: [{name: OUT, value: $(DIR)/out}]
    result: [{name: DIR, value: /logs}, {name: OUT, value: $(DIR)/out}]
  - name: An appended variable moves before the one that uses it
    base: [{name: OUT, value: $(DIR)/out}]
    patch: [{name: DIR, value: /logs}, {$patch: append}]
    result: [{name: DIR, value: /logs}, {name: OUT, value: $(DIR)/out}]
  - name: An escaped reference is no use of a variable
    base: [{name: DIR, value: /logs}]
    patch: [{name: RAW, value: $$(DIR)}]
    result: [{name: RAW, value: $$(DIR)}, {name: DIR, value: /logs}]
  - name: Variables that the patch does not name never move
    base: [{name: OUT, value: $(DIR)/out}, {name: DIR, value: /logs}, {name: TZ, value: UTC}]
    patch: [{name: TZ, value: CET}]
    result: [{name: OUT, value: $(DIR)/out}, {name: DIR, value: /logs}, {name: TZ, value: CET}]

- frame: {apiVersion: v1, kind: ConfigMap, metadata: {name: mill, finalizers: HERE}}
  base: [w.test/cut, w.test/sand]
  cases:
  - name: A new finalizer goes first
    patch: [w.test/oil]
    result: [w.test/oil, w.test/cut, w.test/sand]
  - name: A new finalizer follows the one named before it
    patch: [w.test/sand, w.test/oil]
    result: [w.test/cut, w.test/sand, w.test/oil]
  - name: Finalizers can be replaced
    patch: [w.test/oil, {$patch: replace}]
    result: [w.test/oil]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: A new item goes last in a custom kind
    base: {containers: [{name: saw, image: saw}]}
    patch: {containers: [{name: fan, image: fan}]}
    result: {containers: [{name: saw, image: saw}, {name: fan, image: fan}]}
  - name: A new init container goes first in a custom kind too
    base: {extraInitContainers: [{name: cut, image: saw}]}
    patch: {extraInitContainers: [{name: dry, image: kiln}]}
    result: {extraInitContainers: [{name: dry, image: kiln}, {name: cut, image: saw}]}
  - name: A new variable stands before its users in a custom kind too
    base: {env: [{name: OUT, value: $(DIR)/out}]}
    patch: {env: [{name: DIR, value: /logs}]}
    result: {env: [{name: DIR, value: /logs}, {name: OUT, value: $(DIR)/out}]}

- frame: {apiVersion: v1, kind: Service, metadata: {name: dns}, spec: HERE}
  cases:
  - name: A port that $setElementOrder lists by number stands for each protocol
    entry: {options: {allowInvalid: true}}
    base: {ports: [{port: 53}, {port: 80}]}
    patch: {$setElementOrder/ports: [{port: 80}, {port: 53}], ports: [{port: 53, protocol: UDP}]}
    result: {ports: [{port: 80}, {port: 53}, {port: 53, protocol: UDP}]}
  - name: A number that is listed twice stands for one protocol each time
    base: {ports: [{port: 53}, {port: 80}, {port: 53, protocol: UDP}]}
    patch: {$setElementOrder/ports: [{port: 53}, {port: 80}, {port: 53}], ports: [{port: 53, protocol: UDP, name: dns}]}
    result: {ports: [{port: 53}, {port: 80}, {port: 53, protocol: UDP, name: dns}]}

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: $setElementOrder still holds after a variable has moved behind the one it uses
    base: {env: [{name: B}, {name: A}, {name: C}]}
    patch: {$setElementOrder/env: [{name: A}, {name: B}], env: [{name: A, value: $(C)}]}
    result: {env: [{name: C}, {name: A, value: $(C)}, {name: B}]}
  - name: In a new list too, $setElementOrder puts no variable before one that it uses
    base: {rpm: 1}
    patch: {$setElementOrder/env: [{name: A}, {name: B}], env: [{name: A, value: $(B)}, {name: B}]}
    result: {rpm: 1, env: [{name: B}, {name: A, value: $(B)}]}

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
  - name: A variable that cannot stand between what it uses and its user is refused
    base: [{name: USER, value: $(NEW)}, {name: USED}]
    patch: [{name: NEW, value: $(USED)}]
    error: [variable-used-too-early, NEW]
  - name: A variable waits for the last of those that it uses
    base: [{name: A}, {name: B}, {name: C}]
    patch: [{name: NEW, value: $(A)$(B)}]
    result: [{name: A}, {name: B}, {name: NEW, value: $(A)$(B)}, {name: C}]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  cases:
  - name: An order alone reorders a list with no key
    base: {sizes: [3, 6, 9]}
    patch: {$setElementOrder/sizes: [9, 3, 6]}
    result: {sizes: [9, 3, 6]}
  - name: An order applies after a list with no key is added to
    base: {sizes: [3, 6]}
    patch: {$setElementOrder/sizes: [3, 9, 6], sizes: [9, {$patch: append}]}
    result: {sizes: [3, 9, 6]}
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
    entry: {options: {allowInvalid: true}}
    base: {ports: [{port: 9}]}
    patch: {$setElementOrder/ports: [{port: 2}, {port: 1}], ports: [{port: 1}, {port: 2}, {$patch: replace}]}
    result: {ports: [{port: 2}, {port: 1}]}
