//! What is lost when a string that holds a document, or several lines, is replaced.

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};

use super::{Search, Site, shortened};
use crate::document::{self, Base64};
use crate::path::{Format, Location, Step};
use crate::schema::SchemaCursor;

impl Search {
    pub(super) fn in_text(&mut self, old: NodeRef<'_>, new: NodeRef<'_>, site: Site<'_>) {
        let (at, inside) = (site.at, |format| site.inner(Step::Document(format), SchemaCursor::UNKNOWN));
        if site.base64 == Base64::Yes {
            if let (Ok(old), Ok(new)) = (document::read(old, Format::Base64), document::read(new, Format::Base64)) {
                self.in_text(old.view(), new.view(), inside(Format::Base64));
            }
            return;
        }
        let old_document = document_in(old, at);
        match (&old_document, old_document.as_ref().and_then(|_| document_in(new, at))) {
            (Some((old, format)), Some((new, _))) => {
                self.in_value(old.view(), new.view(), inside(*format));
            }
            _ if old_document.is_some() || lines(old).nth(1).is_some() => self.in_lines(old, new, at),
            _ => {}
        }
    }

    /// Editing a text changes some of its lines. If most are gone, the new text was probably meant to be added.
    fn in_lines(&mut self, old: NodeRef<'_>, new: NodeRef<'_>, at: Location<'_>) {
        let mut unused: HashMap<&str, usize> = HashMap::default();
        lines(new).for_each(|line| *unused.entry(line).or_default() += 1);
        let is_gone =
            |line: &&str| unused.get_mut(*line).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
        let gone: Vec<_> = lines(old).filter(is_gone).collect();
        if gone.len() * 2 > lines(old).count() {
            for line in gone {
                self.add(at, Some(&|| shortened(line)));
            }
        }
    }
}

fn lines(string: NodeRef<'_>) -> impl Iterator<Item = &str> {
    string.text().lines().map(str::trim).filter(|line| !line.is_empty())
}

/// The data in a string that is meant as a document.
pub(crate) fn document_in(string: NodeRef<'_>, at: Location<'_>) -> Option<(Node, Format)> {
    let text = string.as_str().filter(|_| !document::is_too_deep(at))?;
    let format = document::format_of(at.field_name(), string);
    // One line is YAML only by chance, as `note: hello`, `[a-z]` and `{.status}` are.
    let is_json = || text.trim_start().starts_with(['{', '[']) && document::is_json(text);
    if format == Format::Yaml && !text.contains('\n') && !is_json() {
        return None;
    }
    Some((document::read(string, format).ok().filter(|root| !root.view().is_empty())?, format))
}
