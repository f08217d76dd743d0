//! Goes from a string into the document that it holds.

use crate::document;
use crate::edit::Editable;
use crate::path::{Format, Step};
use crate::problem::{JsonFault, Problem, RunFault};

/// Runs `work` on the document in `string`, which is decoded first if it is base64. An error has no cause yet.
pub(super) fn enter<R>(
    string: &mut Editable<'_>,
    work: &mut dyn FnMut(&mut Editable<'_>) -> R,
) -> Result<R, Box<Problem>> {
    let (at, format) = (string.at, string.format());
    if document::is_too_deep(at) {
        return Err(Problem::new(RunFault::StringsTooDeep { limit: document::MAX_NESTING })
            .in_field(at.to_path())
            .into());
    }
    let entered =
        string.document(format, |root| if format == Format::Base64 { enter(root, work) } else { Ok(work(root)) });
    entered.map_err(|error| {
        Problem::new(JsonFault::NotADocument(error)).in_field(at.join(Step::Document(format)).to_path())
    })?
}

/// Whether a string may be meant as a document. One line, such as `note: hello`, is YAML only by chance.
pub(super) fn may_be_document(string: &Editable<'_>) -> bool {
    let (value, key) = (string.view(), string.at.field_name());
    // Asking a document that has been edited for its text would encode it.
    let is_edited = document::is_open(value);
    let is_file =
        || string.format() != Format::Yaml || [".yaml", ".yml", ".json"].iter().any(|ending| key.ends_with(ending));
    is_edited || is_file() || value.text().contains('\n') || value.text().starts_with(['{', '['])
}
