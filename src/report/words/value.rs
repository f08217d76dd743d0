//! The words for faults in the values and fields that a patch writes.

use super::Words;
use crate::problem::ValueFault;
use crate::report::Redactor;

const KEEP_SPELLING: &str = "put the number in quotes, or write the patch as a string, after `patch: |`";

pub(super) fn of(fault: &ValueFault, redactor: Redactor) -> Words {
    match fault {
        ValueFault::StringWanted { found } => say!(
            "Kubernetes wants a string here, and the patch has {found}",
            "check the indentation, or put the text in quotes or after `|`"
        ),
        ValueFault::NormalizedNumber => say!(
            "a string is wanted here, and kustomize has rewritten the number of this inline patch (`0027` arrives as `23`)",
            "{KEEP_SPELLING}",
        ),
        ValueFault::NumberMayBeNormalized => say!(
            "a number replaces a string here, and kustomize may have rewritten it (`1.10` arrives as `1.1`)",
            "{KEEP_SPELLING}",
        ),
        ValueFault::AmbiguousBool { word } => {
            let (word, value) = if redactor.hides_values {
                ("…", "true` or `false")
            } else {
                (word.view().text(), if word.view().as_bool() == Some(true) { "true" } else { "false" })
            };
            say!(
                "a plain `{word}` is a boolean to some readers and a string to others, and nothing says which is wanted here",
                "write `{value}` or `\"{word}\"`"
            )
        }
    }
}
