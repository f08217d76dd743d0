//! What the tests of `diff` and `explain` share.

use crate::support::{Folder, Outcome, whole_config};

pub const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {tier: front}
spec:
  replicas: 1 # small
  template:
    spec:
      containers:
      - name: app
        image: app:1
        args: [--a, --b]
        ports:
        - {containerPort: 53, protocol: TCP}
        - {containerPort: 53, protocol: UDP, hostPort: 7}
      - name: proxy
        image: proxy:1
";

/// A folder with `in.yaml`, and `p.yaml` whose entries are one line each, the first on line 7. The results need not be valid.
pub fn folder(resources: &str, entries: &[&str]) -> Folder {
    let entries: String = entries.iter().map(|entry| format!("- {entry}\n")).collect();
    Folder::with(&[
        ("in.yaml", resources),
        ("p.yaml", &(whole_config(&entries) + "  options: {allowInvalid: true, allowOverwrite: true}\n")),
    ])
}

pub fn on(folder: &Folder, arguments: &[&str]) -> Outcome {
    folder.patch(&[arguments, &["-c", "p.yaml", "in.yaml"]].concat(), "")
}
