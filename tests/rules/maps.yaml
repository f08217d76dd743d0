- frame: {apiVersion: v1, kind: Pod, metadata: {name: mill}, spec: HERE}
  base: {hostname: shed, nodeSelector: {rack: r1, disk: ssd}}
  cases:
  - name: Maps merge, even those marked atomic
    patch: {nodeSelector: {rack: r2, arch: arm}}
    result: {hostname: shed, nodeSelector: {rack: r2, disk: ssd, arch: arm}}
  - name: Null removes a key
    patch: {nodeSelector: {rack: null}}
    result: {hostname: shed, nodeSelector: {disk: ssd}}
  - name: A blank value is refused where it would remove a key
    patch: "{hostname: }"
    error: [blank-key, hostname, "`null`"]
  - name: Null for an absent key adds nothing
    patch: {subdomain: null}
    unchanged: true
  - name: Nulls in a new map are dropped
    patch: {securityContext: {runAsUser: 7, fsGroup: ~}}
    result: {hostname: shed, nodeSelector: {rack: r1, disk: ssd}, securityContext: {runAsUser: 7}}
  - name: A map that loses its last key stays
    patch: {nodeSelector: {rack: null, disk: null}}
    result: {hostname: shed, nodeSelector: {}}
  - name: An empty map changes nothing, with a warning, and is added where absent
    patch: {nodeSelector: {}, securityContext: {}}
    result: {hostname: shed, nodeSelector: {rack: r1, disk: ssd}, securityContext: {}}
    warning: [empty-map-changes-nothing, nodeSelector]
    messages: 1
  - name: An empty list is added where absent
    patch: {tolerations: []}
    result: {hostname: shed, nodeSelector: {rack: r1, disk: ssd}, tolerations: []}
  - name: Deleting a map removes its key
    patch: {nodeSelector: {$patch: delete}}
    result: {hostname: shed}
  - name: A delete removes a scalar or a list too
    base: {hostname: shed, tolerations: [{key: dust}], subdomain: yard}
    patch: {hostname: {$patch: delete}, tolerations: {$patch: delete}}
    result: {subdomain: yard}
  - name: Deleting an absent map adds nothing
    patch: {affinity: {$patch: delete}}
    unchanged: true
  - name: A map can be replaced
    patch: {nodeSelector: {$patch: replace, arch: arm}}
    result: {hostname: shed, nodeSelector: {arch: arm}}
  - name: Saying merge in a map is allowed
    patch: {$patch: merge, nodeSelector: {$patch: merge, arch: arm}}
    result: {hostname: shed, nodeSelector: {rack: r1, disk: ssd, arch: arm}}
  - name: A map with a directive is added without it where absent
    base: {}
    patch: {nodeSelector: {$patch: replace, arch: arm}, securityContext: {$patch: merge, fsGroup: 7}}
    result: {nodeSelector: {arch: arm}, securityContext: {fsGroup: 7}}
  - name: An unknown directive is refused
    patch: {nodeSelector: {$patch: overwrite}}
    error: [$patch, replace]
  - name: An unknown directive is refused under an absent key
    patch: {securityContext: {$patch: erase}}
    error: [$patch, delete]
  - name: $retainKeys clears the keys that it does not list
    patch: {nodeSelector: {$retainKeys: [disk, arch], arch: arm}}
    result: {hostname: shed, nodeSelector: {disk: ssd, arch: arm}}
  - name: $retainKeys must list the keys that the patch sets
    patch: {nodeSelector: {$retainKeys: [disk], arch: arm}}
    error: [$retainKeys, arch]
  - name: $retainKeys under an absent key does not reach the output
    base: {}
    patch: {nodeSelector: {$retainKeys: [arch], arch: arm}}
    result: {nodeSelector: {arch: arm}}
  - name: Nulls, blanks and empty collections in the base stay
    base: "{affinity: null, os: ~, volumes: [{name: tmp, emptyDir: }], overhead: {}, tolerations: []}"
    patch: {hostname: shed}
    result: {affinity: null, os: null, volumes: [{name: tmp, emptyDir: null}], overhead: {}, tolerations: [],
      hostname: shed}
  - name: A map or a list is set over null
    base: {nodeSelector: null, tolerations: null}
    patch: {nodeSelector: {arch: arm}, tolerations: [{key: dust}]}
    result: {nodeSelector: {arch: arm}, tolerations: [{key: dust}]}
  - name: A map over a list is refused
    base: {tolerations: [{key: dust}]}
    patch: {tolerations: {key: heat}}
    error: [tolerations]
  - name: A list over a map is refused
    patch: {nodeSelector: [{arch: arm}]}
    error: [nodeSelector]
  - name: A scalar over a map is refused
    patch: {nodeSelector: arm}
    error: [nodeSelector]
  - name: A key repeated in a patch is refused
    patch: "{hostname: barn, hostname: loft}"
    error: [hostname]

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  base: {motor: {volts: 230, rpm: 900}}
  cases:
  - name: Other keys that start with a dollar are data
    patch: {$schema: draft, motor: {$ref: spare}}
    result: {$schema: draft, motor: {volts: 230, rpm: 900, $ref: spare}}
  - name: Directives work in the maps of a custom kind
    patch: {motor: {$patch: replace, volts: 110}}
    result: {motor: {volts: 110}}
  - name: A map over a scalar is refused in a custom kind too
    patch: {motor: {rpm: {max: 1200}}}
    error: [motor, rpm]
  - name: An integer key is the same key as its text
    base: {relays: {"4100": saw, "4200": fan}}
    patch: {relays: {4100: drill, 4300: lamp}}
    result: {relays: {"4100": drill, "4200": fan, "4300": lamp}}
  - name: In a custom kind, a null that removes nothing is a warning
    patch: {motor: {brake: null}}
    unchanged: true
    warning: [brake, "op: add", "value: null"]
  - name: In a custom kind, a null that removes something is no warning
    patch: {motor: {rpm: null}}
    result: {motor: {volts: 230}}

- frame: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: mill}, spec: {selector: HERE}}
  cases:
  - name: A disruption budget's selector merges like any map
    base: {matchLabels: {tool: saw}}
    patch: {matchLabels: {rack: r1}}
    result: {matchLabels: {tool: saw, rack: r1}}

- resources:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, namespace: yard, labels: {cut: raw}}, data: {a: b}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash}}
  entry: {target: {name: oak}}
  cases:
  - name: A delete at the root removes the resource
    patch: {$patch: delete}
    expected: [{apiVersion: v1, kind: ConfigMap, metadata: {name: ash}}]
  - name: A replace at the root keeps only the identity
    patch: {$patch: replace, data: {c: d}}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, namespace: yard}, data: {c: d}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash}}
  - name: Saying merge at the root is allowed, and null removes a label under a target
    patch: {$patch: merge, metadata: {labels: {cut: null}}}
    expected:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: oak, namespace: yard, labels: {}}, data: {a: b}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: ash}}

- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: HERE}
  entry: {type: merge}
  cases:
  - name: An RFC 7396 patch merges maps, removes by null and replaces lists
    base: {motor: {volts: 230, rpm: 900}, env: [{name: TZ, value: UTC}]}
    patch: {motor: {rpm: null, amps: 6}, env: [{name: RPM, value: low}]}
    result: {motor: {volts: 230, amps: 6}, env: [{name: RPM, value: low}]}
  - name: An RFC 7396 patch wins over a value of another type
    base: {motor: {volts: 230}, bits: [3], belt: flat}
    patch: {motor: [spare], bits: none, belt: {form: v, gone: null}}
    result: {motor: [spare], bits: none, belt: {form: v}}
    warning: [gone]
  - name: An RFC 7396 patch keeps nulls inside list items, and $patch is data
    base: {motor: {volts: 230}}
    patch: {motor: {$patch: delete}, bits: [{mm: null}]}
    result: {motor: {volts: 230, $patch: delete}, bits: [{mm: null}]}

- cases:
  - name: Empty labels that a patch states are added, and those that it only removes from are not
    resources: [{apiVersion: v1, kind: Pod, metadata: {name: mill}}]
    patch: {metadata: {labels: {}, annotations: {note: null}}}
    expected: [{apiVersion: v1, kind: Pod, metadata: {name: mill, labels: {}}}]
