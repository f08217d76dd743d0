//! The annotations that kustomize, kpt and Helm use to track resources through a function.

/// Marks a resource that configures a tool and is not deployed.
pub const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
/// The file that a resource came from. kustomize makes these names up.
pub const PATH: &str = "internal.config.kubernetes.io/path";
/// The absolute folder of the resource's package, under `kpt fn render`.
pub const PACKAGE_PATH: &str = "internal.config.kubernetes.io/package-path";

pub(crate) const LEGACY_PATH: &str = "config.kubernetes.io/path";
pub(crate) const INDEX: &str = "internal.config.kubernetes.io/index";
pub(crate) const LIST_INDENT: &str = "internal.config.kubernetes.io/seqindent";
pub(crate) const KUSTOMIZE_ID: &str = "kustomize.config.k8s.io/id";
pub(crate) const COMMENT_IDS: [&str; 2] = ["internal.config.kubernetes.io/id", "config.k8s.io/id"];
pub(crate) const PREVIOUS_KINDS: &str = "internal.config.kubernetes.io/previousKinds";
pub(crate) const PREVIOUS_NAMES: &str = "internal.config.kubernetes.io/previousNames";
pub(crate) const PREVIOUS_NAMESPACES: &str = "internal.config.kubernetes.io/previousNamespaces";

/// Whether an orchestrator put this annotation there, and needs it back.
pub fn is_bookkeeping(key: &str) -> bool {
    match key.split_once('/') {
        Some((domain, name)) => match domain {
            "internal.config.kubernetes.io" | "internal.config.k8s.io" | "internal.kpt.dev" => true,
            "alpha.config.kubernetes.io" | "postrenderer.helm.sh" => true,
            "config.kubernetes.io" => matches!(name, "index" | "path" | "origin"),
            "config.k8s.io" | "kustomize.config.k8s.io" => name == "id",
            _ => false,
        },
        None => false,
    }
}
