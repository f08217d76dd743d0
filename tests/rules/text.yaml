- resources: &mill |
    # The mill.
    kind: Lathe   # header out of order
    apiVersion: "wood.test/v1"
    metadata: {name: 'mill'}

    spec:
        rpm: 0x384    # at most
        note: >-
            Größe
            zählt
        env:
            # where it stands
            - name: TZ
              value: UTC # for now

            # what it cuts
            - name: WOOD
              value: oak # seasoned
    # The end.
  cases:
  - name: A patch of comments alone changes no byte
    patch: "# nothing yet"
    expectedText: *mill
  - name: Writing an equal value changes no byte and brings no comment
    patch: |
      spec:
        # still
        rpm: 900 # the same
        note: Größe zählt
        env: [{name: "TZ", value: 'UTC'}]
    expectedText: *mill
  - name: An equal value from a JSON patch changes no byte
    ops: [{op: replace, path: /spec/rpm, value: 900}, {op: add, path: /metadata, value: {name: mill}}]
    expectedText: *mill
  - name: An edited value keeps its comment, and new text goes last with the patch's comments
    patch: |
      spec:
        # who drives it
        motor:
          volts: 230 # mains
        rpm: 60
        env:
        # how loud
        - name: DB
          value: low
    expectedText: |
      # The mill.
      kind: Lathe   # header out of order
      apiVersion: "wood.test/v1"
      metadata: {name: 'mill'}

      spec:
          rpm: 60    # at most
          note: >-
              Größe
              zählt
          env:
              # where it stands
              - name: TZ
                value: UTC # for now

              # what it cuts
              - name: WOOD
                value: oak # seasoned
              # how loud
              - name: DB
                value: low
          # who drives it
          motor:
              volts: 230 # mains
      # The end.

- resources: |
    apiVersion: wood.test/v1
    kind: Lathe
    metadata: {name: mill}
    spec:
      bits:
      # for bowls
      - name: gouge # sharp
      # for spindles
      - name: skew # blunt
      # how fast
      rpm: 900 # at most
  cases:
  - name: A deleted first item takes its own comments and no others
    patch: {spec: {bits: [{name: gouge, $patch: delete}]}}
    expectedText: |
      apiVersion: wood.test/v1
      kind: Lathe
      metadata: {name: mill}
      spec:
        bits:
        # for spindles
        - name: skew # blunt
        # how fast
        rpm: 900 # at most
  - name: A deleted last item leaves the comment of the next key
    ops: [{op: remove, path: /spec/bits/1}]
    expectedText: |
      apiVersion: wood.test/v1
      kind: Lathe
      metadata: {name: mill}
      spec:
        bits:
        # for bowls
        - name: gouge # sharp
        # how fast
        rpm: 900 # at most
  - name: An item inserted first does not take the comment of the old first
    ops: |
      - op: add
        path: /spec/bits/0
        value:
          name: awl
      - {op: remove, path: /spec/rpm}
    expectedText: |
      apiVersion: wood.test/v1
      kind: Lathe
      metadata: {name: mill}
      spec:
        bits:
        - name: awl
        # for bowls
        - name: gouge # sharp
        # for spindles
        - name: skew # blunt

- resources: |
    apiVersion: wood.test/v1
    kind: Lathe
    metadata: {name: mill}
    spec:
      main: &motor
        rpm: 900
        volts: 230
      spare: *motor
      third:
        <<: *motor
        belt: flat
  cases:
  - name: An edit elsewhere keeps anchors, aliases and merge keys
    patch: {spec: {third: {belt: round}}}
    changed: [Lathe/mill]
    keeps: ["main: &motor", "spare: *motor", "<<: *motor"]
  - name: An edit at an alias does not reach the anchor
    patch: {spec: {spare: {rpm: 60}}}
    expected:
    - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {main: {rpm: 900, volts: 230},
      spare: {rpm: 60, volts: 230}, third: {rpm: 900, volts: 230, belt: flat}}}
    keeps: ["main: &motor", "<<: *motor"]
  - name: An edit at an anchor does not reach its aliases
    ops: [{op: replace, path: /spec/main/rpm, value: 60}]
    expected:
    - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {main: {rpm: 60, volts: 230},
      spare: {rpm: 900, volts: 230}, third: {rpm: 900, volts: 230, belt: flat}}}
  - name: Overriding an inherited key keeps the merge key
    patch: {spec: {third: {rpm: 60}}}
    changed: [Lathe/mill]
    keeps: ["spare: *motor", "<<: *motor", "rpm: 60", "rpm: 900"]
  - name: An inherited key can be removed, and so can an anchor
    patch: {spec: {main: null, third: {rpm: null}}}
    expected:
    - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {spare: {rpm: 900, volts: 230},
      third: {volts: 230, belt: flat}}}
  - name: A patch's own anchors do not capture the resource's aliases
    patch: {spec: {main: {brake: &motor {mm: 9}}, fourth: {<<: *motor, form: disc}}}
    expected:
    - {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {main: {rpm: 900, volts: 230, brake: {mm: 9}},
      spare: {rpm: 900, volts: 230}, third: {rpm: 900, volts: 230, belt: flat}, fourth: {mm: 9, form: disc}}}

- patch: |
    kind: Log
    spec:
      cut: plank
  cases:
  - name: Windows line ends and a byte-order mark stay, and new lines follow them
    resources: "\uFEFFapiVersion: w/v1\r\nkind: Log\r\nmetadata: {name: oak}\r\nspec:\r\n  mm: 3\r\n"
    expectedText: "\uFEFFapiVersion: w/v1\r\nkind: Log\r\nmetadata: {name: oak}\r\nspec:\r\n  mm: 3\r\n  cut: plank\r\n"
  - name: A file with no final newline gets none
    resources: "apiVersion: w/v1\nkind: Log\nmetadata: {name: oak}\nspec:\n  cut: none"
    expectedText: "apiVersion: w/v1\nkind: Log\nmetadata: {name: oak}\nspec:\n  cut: plank"
  - name: Separators and empty documents stay
    resources: "--- # one\n---\napiVersion: w/v1\nkind: Log\nmetadata: {name: oak}\nspec: {cut: none}\n...\n---\n# end\n"
    expectedText: "--- # one\n---\napiVersion: w/v1\nkind: Log\nmetadata: {name: oak}\nspec: {cut: plank}\n...\n---\n# end\n"
  - name: JSON stays JSON
    resources: |
      {"apiVersion": "w/v1", "kind": "Log", "metadata": {"name": "oak"}, "spec": {"mm": 3}}
    expectedText: |
      {"apiVersion": "w/v1", "kind": "Log", "metadata": {"name": "oak"}, "spec": {"mm": 3, "cut": "plank"}}
  - name: The items of a List are patched in place, and placeholders stay
    resources: |
      apiVersion: v1
      kind: List
      items:
      - apiVersion: w/v1
        kind: Log
        metadata: {name: oak}
        spec:
          mm: ${WIDTH:=3}
    expectedText: |
      apiVersion: v1
      kind: List
      items:
      - apiVersion: w/v1
        kind: Log
        metadata: {name: oak}
        spec:
          mm: ${WIDTH:=3}
          cut: plank
  - name: A block string that ends a patch keeps its final newline
    resources: [{apiVersion: w/v1, kind: Log, metadata: {name: oak}}]
    patch: |
      note: |
        two
        lines
    expected: [{apiVersion: w/v1, kind: Log, metadata: {name: oak}, note: "two\nlines\n"}]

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
