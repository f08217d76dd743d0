- id: krm-patch-check
  name: krm-patch check
  description: Finds patches that lose configuration or do nothing under kustomize. Needs kustomize or kubectl on PATH.
  entry: krm-patch check
  language: rust
  files: (\.ya?ml|\.json|(^|/)Kustomization)$
  # A change to a base can break a patch in any overlay, so the whole repository is checked.
  pass_filenames: false
