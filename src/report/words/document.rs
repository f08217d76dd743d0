//! The words for faults of documents in strings.

use krm_fn::yaml::Kind;

use super::Words;
use crate::path::Format;
use crate::problem::{DocumentError, Unwritable};

const AS_TEXT: &str = "edit it as text with `op: substitute` or `op: append`, or set all of it with `op: replace`";

pub(super) fn unreadable(error: &DocumentError) -> Words {
    match error {
        DocumentError::Scalar => {
            say!("the patch reaches into a string, but it holds no YAML or JSON map or list", "{AS_TEXT}")
        }
        DocumentError::Yaml(error) => {
            say!("the patch reaches into a string, but it is not YAML or JSON ({error})", "{AS_TEXT}")
        }
        DocumentError::Syntax { format, line } => {
            let format = format.name();
            say!("the patch reaches into a string, but its line {line} is not valid in {format}", "{AS_TEXT}")
        }
        DocumentError::SeveralDocuments => say!(
            "the string holds several YAML documents, and the patch does not say which to merge into",
            "use `op: merge`, and end its `path` in the document's index, such as `/0` for the first, or in a selector"
        ),
        DocumentError::NotBase64 => {
            say!("the patch reaches into a value that should be base64, and is not", "set all of it with `op: replace`")
        }
        DocumentError::Binary => say!(
            "the patch reaches into a base64 value that is not text in UTF-8",
            "set all of it, in base64, with `op: replace`"
        ),
    }
}

pub(super) fn unwritable(format: Format, cause: Unwritable) -> Words {
    let (name, is_flat) = (format.name(), format.has_only_strings() && format != Format::Base64);
    match cause {
        Unwritable::Root => say!("a document in {name} is a map, and the value is not", "name a key in the document"),
        Unwritable::Kind(Kind::Null) => {
            say!("{name} has no null here", "remove the key with `op: remove`, or write `\"\"` for an empty value")
        }
        Unwritable::Kind(Kind::Map) if is_flat => say!(
            "{name} cannot hold a map here",
            "write each name in full, as the file does, such as `server.port: 8080`"
        ),
        Unwritable::Kind(kind) => say!("{name} cannot hold {kind} here", "write it as one string"),
        Unwritable::Number => say!("{name} has no such number", "put it in quotes"),
        Unwritable::Key => {
            say!("a key would be read as something else in {name}", "leave out its spaces and punctuation")
        }
        Unwritable::LineBreak => say!(
            "a value in {name} cannot hold a line break",
            "write one line (after `|-`, not `|`), or edit the file as text with `op: substitute`"
        ),
        Unwritable::Dollar => say!(
            "the old value in {name} has an escaped `$`, so it is unclear which `$` in the new one refers to a variable",
            "`merge` the whole line into the file as text, quoted as you mean it, such as `URL=\"${{HOST}}/\\$x\"`"
        ),
        Unwritable::Tag => say!(
            "the old text has a YAML tag, which the new text would lose",
            "write the tag before the new value to keep it, as in `value: !ENV text`, or `!!str` to drop it"
        ),
        Unwritable::Text => say!(
            "{name} has no quotes that can hold this text",
            "edit the file as text with `op: substitute`, and quote it as its reader wants"
        ),
    }
}
