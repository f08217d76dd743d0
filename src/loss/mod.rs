//! The rule of loss: what would be gone if one value took the place of another.
//!
//! Every patch type asks this wherever it overwrites a value that the patch does not ask to remove.

mod list;
mod text;

use krm_fn::yaml::{Kind, NodeRef};

use crate::document::Base64;
use crate::path::{Location, Step};
use crate::problem::TruncatedList;
use crate::schema::{Alternatives, SchemaCursor, WellKnownKind};

pub(crate) use self::list::{align_items, is_command_line, setting_name};
pub(crate) use self::text::document_in;

/// How the new value comes to take the old one's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overwrite {
    /// It stands in a strategic patch.
    Merge,
    /// It is the `value` of an `add`. Whoever adds a list does not mean to swap any of its items, or to empty it.
    Add,
    /// It is from a resource, so a `null` or `[]` in it asks for nothing.
    Copy,
}

/// Where a value stands, and what is known of values there.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub at: Location<'a>,
    pub schema: SchemaCursor<'a>,
    pub base64: Base64,
}

impl<'a> Site<'a> {
    /// An item, or the root of a document.
    fn inner(&'a self, step: Step<'a>, schema: SchemaCursor<'a>) -> Self {
        Self { at: self.at.join(step), schema, base64: Base64::No }
    }
}

/// Names each key, item or line that `old` has and `new` lacks.
pub(crate) fn lost(
    old: NodeRef<'_>,
    new: NodeRef<'_>,
    site: Site<'_>,
    kind: WellKnownKind,
    overwrite: Overwrite,
) -> TruncatedList {
    let mut search = Search { kind, overwrite, start_depth: site.at.depth(), lost: TruncatedList::default() };
    search.in_value(old, new, site);
    search.lost
}

/// Whether a key has nothing after it. That reads as `null`, but is mostly left over from commenting out its value.
pub(crate) fn is_blank(value: NodeRef<'_>) -> bool {
    value.is_null() && value.text().is_empty()
}

struct Search {
    kind: WellKnownKind,
    overwrite: Overwrite,
    start_depth: usize,
    lost: TruncatedList,
}

impl Search {
    fn in_value(&mut self, old: NodeRef<'_>, new: NodeRef<'_>, site: Site<'_>) {
        let is_added_list = self.is_named_by_add(site.at) && new.is_list();
        if old == new || (self.asks_for_removal(new) && !is_added_list) {
            return;
        }
        match old.kind() {
            Kind::Map => self.in_map(old, new, site),
            Kind::List => self.in_list(old, new, site),
            _ if is_blank(new) && self.overwrite != Overwrite::Copy => self.add(site.at, None),
            Kind::String => self.in_text(old, new, site),
            Kind::Null | Kind::Bool | Kind::Number => {}
        }
    }

    fn in_map(&mut self, old: NodeRef<'_>, new: NodeRef<'_>, site: Site<'_>) {
        let Site { at, schema, base64 } = site;
        let displaced =
            Alternatives::at(at, schema, self.kind).map(|rule| rule.displaced(old, new)).unwrap_or_default();
        for (key, value) in old.fields() {
            match new.get(key) {
                Some(new) => self.in_value(
                    value,
                    new,
                    Site { at: at.key(key), schema: schema.field(key), base64: base64.under(old, key) },
                ),
                None if displaced.contains(&key) => {}
                None => self.add(at.key(key), None),
            }
        }
    }

    fn asks_for_removal(&self, new: NodeRef<'_>) -> bool {
        self.overwrite != Overwrite::Copy && ((new.is_null() && !is_blank(new)) || (new.is_list() && new.is_empty()))
    }

    fn is_named_by_add(&self, at: Location<'_>) -> bool {
        self.overwrite != Overwrite::Merge && at.depth() == self.start_depth
    }

    /// Notes the loss of the value at `at`, or of a `part` of it, as `limits.cpu`, `[name=api].route` or `drop: ALL`.
    fn add(&mut self, at: Location<'_>, part: Option<&(dyn Fn() -> String + '_)>) {
        let depth = at.depth() - self.start_depth;
        self.lost.add(|| {
            let steps: Vec<_> = at.steps_back().take(depth).collect();
            let mut name = String::new();
            for step in steps.into_iter().rev() {
                match step {
                    Step::Key(key) => name.extend([if name.is_empty() { "" } else { "." }, key]),
                    Step::Item { label: Some(label), .. } => name.push_str(label),
                    Step::Item { index, label: None } => name.push_str(&format!("[{index}]")),
                    Step::Document(_) => {}
                }
            }
            match part {
                Some(part) if name.is_empty() => part(),
                Some(part) => format!("{name}: {}", part()),
                None if name.is_empty() => at.field_name().to_owned(),
                None => name,
            }
        });
    }
}

/// The start of a text, short enough for one line of a message.
fn shortened(text: &str) -> String {
    const MAX_CHARACTERS: usize = 100;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
