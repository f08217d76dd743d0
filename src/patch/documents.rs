//! Goes from a string into the document that it holds.

use krm_fn::yaml::{Node, NodeRef};

use crate::document;
use crate::edit::Editable;
use crate::path::{Format, Step};
use crate::problem::{DocumentError, JsonFault, Problem, RunFault};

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

/// What an edit of its text does to the document in `string`, if it spoils it.
pub(super) fn damage(string: &Editable<'_>, new: NodeRef<'_>) -> Option<JsonFault> {
    let key = string.at.steps_back().find_map(|step| if let Step::Key(key) = step { Some(key) } else { None })?;
    let is_file = [".yaml", ".yml", ".json", ".toml"].iter().any(|extension| key.ends_with(extension));
    if !is_file && !new.text().contains('\n') {
        return None;
    }
    let (old, format) = (string.view(), document::format_of(key, string.view()));
    let breaks_json = key.ends_with(".json")
        && format == Format::Yaml
        && !document::is_json(new.text())
        && document::is_json(old.text());
    let has_repeated_key = |root: &Node| format == Format::Yaml && repeats_key(root.view());
    let was_sound = || document::read(old, format).is_ok_and(|root| !has_repeated_key(&root));
    match document::read(new, format) {
        _ if breaks_json => Some(JsonFault::BreaksDocument),
        Ok(root) => (has_repeated_key(&root) && was_sound()).then_some(JsonFault::RepeatsKey),
        // Other text may be YAML by chance.
        Err(error) => {
            let is_broken = matches!(error, DocumentError::Yaml(_) | DocumentError::Syntax { .. });
            (is_file && is_broken && was_sound()).then_some(JsonFault::BreaksDocument)
        }
    }
}

fn repeats_key(node: NodeRef<'_>) -> bool {
    node.repeated_key().is_some() || node.children().any(repeats_key)
}
