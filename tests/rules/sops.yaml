- resources: &secret |
    apiVersion: v1
    kind: Secret
    metadata: {name: safe}
    stringData: {pin: "ENC[AES256_GCM,data:cGlu,type:str]"}
    sops: {mac: "ENC[AES256_GCM,data:bWFj,type:str]", encrypted_regex: "^(data|stringData)$"}
  cases:
  - name: A field that is not encrypted may change, because Flux ignores the checksum
    patch: {metadata: {labels: {room: shed}}}
    changed: [Secret/safe]
  - {name: An encrypted key may be removed, patch: {stringData: {pin: null}}, changed: [Secret/safe]}
  - {name: An encrypted resource may be deleted, patch: {kind: Secret, $patch: delete}, expected: []}
  - name: Plain text is not added beside ciphertext
    patch: {stringData: {word: hush}}
    error: [sops-encrypted, SOPS, /stringData/word]
    hides: [hush]
  - name: Plain text does not replace ciphertext
    ops: [{op: replace, path: /stringData/pin, value: hush}]
    error: [sops-encrypted]
  - name: Plain text is not added inside a new map that is to be encrypted
    ops: [{op: add, path: /data, value: {word: aHVzaA==}}]
    error: [sops-encrypted]
  - name: Ciphertext does not move to another key, where it cannot be decrypted
    ops: [{op: move, from: /stringData/pin, path: /stringData/code}]
    error: [sops-encrypted]
  - name: A patch that is itself encrypted applies
    patch: {stringData: {pin: "ENC[AES256_GCM,data:bmV3,type:str]"}}
    changed: [Secret/safe]
  - name: The sops field is not removed while ciphertext remains
    patch: {sops: null}
    error: [sops-encrypted]
  - name: A resource may be made plain altogether
    patch: {sops: null, stringData: {pin: "1234"}}
    expected: [{apiVersion: v1, kind: Secret, metadata: {name: safe}, stringData: {pin: "1234"}}]
  - name: Under kpt fn render any change breaks the checksum
    host: kpt-render
    patch: {metadata: {labels: {room: shed}}}
    error: [sops-encrypted, checksum, exclude]
  - name: So it does under kpt fn eval, which also rewrites files
    host: kpt-eval
    patch: {metadata: {labels: {room: shed}}}
    error: [sops-encrypted, checksum]
  - name: So it does in place
    files: {safe.yaml: *secret}
    command: [apply, -c, config.yaml, --in-place, safe.yaml]
    patch: {metadata: {labels: {room: shed}}}
    error: [sops-encrypted, checksum]
  - name: A patch that changes nothing breaks no checksum
    host: kpt-render
    patch: {metadata: {name: safe}}
    unchanged: true

- frame: "{apiVersion: wood.test/v1, kind: Lathe, metadata: {name: mill}, spec: {pin: 'ENC[a]'}, sops: {mac: 'ENC[b]', HERE}}"
  hides: [hush]
  cases:
  - {name: With no setting everything is encrypted, base: "", ops: {spec: {word: hush}}, error: [sops-encrypted]}
  - name: A key with the unencrypted suffix may be written
    base: "unencrypted_suffix: _open"
    ops: {spec: {note_open: {a: b}}}
    changed: [Lathe/mill]
  - {name: A key with the encrypted suffix may not, base: "encrypted_suffix: pin", ops: {spec: {newpin: hush}}, error: [sops-encrypted]}
  - {name: A key outside the unencrypted regex may not, base: "unencrypted_regex: ^meta", ops: {spec: {word: hush}}, error: [sops-encrypted]}
  - {name: A key inside the unencrypted regex may, base: "unencrypted_regex: ^meta", ops: {metadata: {labels: {a: b}}}, changed: [Lathe/mill]}
  - name: Where comments decide, existing ciphertext is not replaced
    base: "encrypted_comment_regex: sops:enc"
    ops: {spec: {pin: hush}}
    error: [sops-encrypted]
  - name: A checksum over only the encrypted values allows other changes in place
    host: kpt-render
    base: &only "encrypted_regex: ^pin$, mac_only_encrypted: true"
    ops: {spec: {rpm: 60}}
    changed: [Lathe/mill]
  - name: That checksum still covers the removal of an encrypted value
    host: kpt-render
    base: *only
    ops: {spec: {pin: null}}
    error: [sops-encrypted, checksum]
