- frame: {apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {rpm: HERE}}
  base: "900"
  result: "60"
  cases:
  - name: Under kustomize a path starts at the working folder
    host: kustomize
    files: {parts/slow.yaml: {spec: {rpm: 60}}}
    spec: {patches: [{path: parts/slow.yaml}]}
  - name: A patch file with only comments is switched off
    files: {slow.yaml: {spec: {rpm: 60}}, export.yaml: "# generated\n"}
    spec: {patches: [{path: slow.yaml}, {path: export.yaml}]}
  - name: Under kpt a path starts at the package, wherever kpt was run
    host: kpt-render
    files: {slow.txt: {spec: {rpm: 60}}, ../elsewhere/slow.txt: {spec: {rpm: 1}}}
    spec: {patches: [{path: slow.txt}]}
  - name: On the command line a path starts at the config file
    command: [apply, -c, sub/patches.yaml]
    files: &sub
      sub/patches.yaml: {apiVersion: krm-patch.dev/v1, kind: Patches, spec: {patches: [{path: slow.yaml}]}}
      sub/slow.yaml: {spec: {rpm: 60}}
      slow.yaml: {spec: {rpm: 1}}
    spec: {patches: []}
  - name: A config as the only argument filters a plain stream
    command: [sub/patches.yaml]
    files: *sub
    spec: {patches: []}
  - name: A file may hold several documents, with Windows line ends and a byte-order mark
    files: {slow.yaml: "\uFEFF---\r\nspec:\r\n  rpm: 1\r\n---\r\n---\r\nspec:\r\n  rpm: 60"}
    spec: {patches: [{path: slow.yaml}]}
  - name: A file may hold JSON indented with tabs
    files: {slow.json: "[\n\t{\"op\": \"replace\", \"path\": \"/spec/rpm\", \"value\": 60}\n]\n"}
    spec: {patches: [{path: slow.json}]}
  - name: A path may go up and stay inside the folder
    files: {parts/other.txt: "", slow.yaml: {spec: {rpm: 60}}}
    spec: {patches: [{path: parts/../slow.yaml}]}
  - name: A link that stays inside the folder is followed
    files: {parts/slow.yaml: {spec: {rpm: 60}}}
    links: {slow.yaml: parts/slow.yaml}
    spec: {patches: [{path: slow.yaml}]}
  - name: --root widens the folder for a function, and paths still start where they did
    args: [--root, ..]
    files: {../common/slow.yaml: {spec: {rpm: 60}}}
    spec: {patches: [{path: ../common/slow.yaml}]}
  - name: --root widens the folder on the command line, for links too
    command: [apply, -c, config.yaml, --root, ..]
    files: {../common/slow.yaml: {spec: {rpm: 60}}}
    links: {slow.yaml: ../common/slow.yaml}
    spec: {patches: [{path: slow.yaml}]}

- resources: [{apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}}]
  files: {../common/slow.yaml: {spec: {note: outside-text}}, ../package-two/slow.yaml: {spec: {note: outside-text}}}
  hides: [outside-text]
  cases:
  - name: A path that leaves the folder is refused
    spec: {patches: [{path: ../common/slow.yaml}]}
    error: [../common/slow.yaml, --root]
  - name: A path that leaves the config file's folder is refused
    command: [apply, -c, config.yaml]
    spec: {patches: [{path: ../common/slow.yaml}]}
    error: [../common/slow.yaml, --root]
  - name: A path that leaves a kpt package is refused
    host: kpt-render
    spec: {patches: [{path: ../common/slow.yaml}]}
    error: [../common/slow.yaml]
  - name: A neighbour whose name starts like the folder's is outside it
    spec: {patches: [{path: ../package-two/slow.yaml}]}
    error: [--root]
  - name: A link to a file outside is refused
    links: {slow.yaml: ../common/slow.yaml}
    spec: {patches: [{path: slow.yaml}]}
    error: [slow.yaml, --root]
  - name: A link to a folder outside is refused
    links: {parts: ../common}
    spec: {patches: [{path: parts/slow.yaml}]}
    error: [parts/slow.yaml, --root]
  - name: A path outside --root is refused
    args: [--root, ../package-two]
    spec: {patches: [{path: ../common/slow.yaml}]}
    error: [../common/slow.yaml]
  - name: No field of the spec widens the folder
    spec: {root: .., patches: [{path: ../common/slow.yaml}]}
    error: [root]
  - name: A schema outside the folder is refused
    spec: {schemas: [../common], patches: []}
    error: [../common, --root]
  - name: A link that leaves the folder from a folder of schemas is refused
    files: {crds/notes.txt: "", ../common/slow.yaml: {spec: {note: outside-text}}}
    links: {crds/slow.yaml: ../../common/slow.yaml}
    spec: {schemas: [crds], patches: []}
    error: [slow.yaml, --root]

- resources: [{apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}}]
  spec: {patches: [{path: slow.yaml}]}
  cases:
  - name: A missing patch file is named
    error: [slow.yaml]
  - name: A patch file indented with tabs gets that cause
    files: {slow.yaml: "spec:\n\trpm: 60\n"}
    error: [slow.yaml, tab]
  - name: A patch file that is an unrendered template gets that cause
    files: {slow.yaml: "spec:\n{{- if .Values.slow }}\n  rpm: 60\n{{- end }}\n"}
    error: [slow.yaml, template]
  - name: A patch that is indented with no-break spaces is refused, where it would remove the parent
    files: {slow.yaml: "spec:\n\_\_rpm: 60\n"}
    error: [slow.yaml, no-break space]
  - name: A missing config file is named
    command: [apply, -c, absent.yaml]
    error: [absent.yaml]
  - name: Resources can come from files
    command: [apply, -c, config.yaml, logs.yaml]
    files: {slow.yaml: {spec: {mm: 3}}, logs.yaml: {apiVersion: wood.test/v1, kind: Log, metadata: {name: oak}}}
    expected: [{apiVersion: wood.test/v1, kind: Log, metadata: {name: oak}, spec: {mm: 3}}]
