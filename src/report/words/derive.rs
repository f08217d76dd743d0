//! The words for faults in deriving a config.

use super::Words;
use crate::problem::DeriveFault;

pub(super) fn of(fault: &DeriveFault) -> Words {
    match fault {
        DeriveFault::NewResource { id } => say!(
            "{id} is only in the new manifests, and a patch cannot create a resource",
            "add it to the old manifests too, or leave it out of the new ones"
        ),
        DeriveFault::SharedIdentity { id } => say!(
            "the old manifests hold {id} more than once, and a target cannot tell the copies apart",
            "remove the copies, or give each a name or namespace of its own"
        ),
        DeriveFault::UnquotedValue => say!(
            "the new manifests have a number or boolean where Kubernetes wants a string, so the config has an entry that writes it unchecked",
            "put the value in quotes, and derive again"
        ),
        DeriveFault::NotDerivable => say!(
            "no patch was found that gives exactly the new manifests",
            "make this change in the old manifests too, and derive the rest"
        ),
        DeriveFault::SecretInConfig => say!(
            "the config holds the changed values of a Secret",
            "guard the config as you do the Secret, or leave the Secret out of both inputs"
        ),
    }
}
