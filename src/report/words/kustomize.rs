//! The words for reading a kustomization, and for starting kustomize.

use super::Words;
use crate::problem::KustomizeFault;

pub(super) fn of(fault: &KustomizeFault) -> Words {
    match fault {
        KustomizeFault::NotAKustomization { folder, cause } => say!(
            "`{folder}` is not a kustomization: {cause}",
            "name a folder with one `kustomization.yaml`, `kustomization.yml` or `Kustomization`"
        ),
        KustomizeFault::NoBuilder => say!(
            "neither `kustomize` nor `kubectl` is on PATH, and one of them has to do the building",
            "install kustomize 5 or kubectl 1.27, or a later version"
        ),
        KustomizeFault::NoKustomize { cause } => say!(
            "cannot run `kustomize`, which checks that the build stays the same: {cause}",
            "put kustomize 5.7 or later on PATH; `kubectl kustomize` cannot run exec functions"
        ),
    }
}
