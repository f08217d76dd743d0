//! The words for reading a kustomization, and for starting kustomize.

use super::Words;
use crate::problem::KustomizeFault;

pub(super) fn of(fault: &KustomizeFault) -> Words {
    match fault {
        KustomizeFault::NotAKustomization { folder, cause } => say!(
            "`{folder}` is not a kustomization: {cause}",
            "name a folder with one `kustomization.yaml`, `kustomization.yml` or `Kustomization`"
        ),
        KustomizeFault::NoKustomize { cause } => say!(
            "cannot run `kustomize`, which checks that the build stays the same: {cause}",
            "put kustomize 5.7 or later on PATH; `kubectl kustomize` cannot run exec functions"
        ),
    }
}
