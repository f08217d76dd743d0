//! What the author of a field that a type lacks probably meant.

use foldhash::HashMap;

use super::Failure;
use crate::nearest::near_miss;
use crate::path::{Location, Path, Step};
use crate::schema::{Definition, Layer};
use crate::validate::violation::{Fix, Reason};

/// Remembers where each type has each field, since a search may visit all of a large schema.
#[derive(Default)]
pub(super) struct FieldFinder(HashMap<(String, String), Option<String>>);

impl FieldFinder {
    /// `map` is the type that lacks `key`, `at` is where it is, and `start` is the schema that the walk started with.
    pub fn explain(
        &mut self,
        key: &str,
        map: Definition<'_>,
        (start, start_keys): (Layer<'_>, &[&str]),
        at: &Location<'_>,
    ) -> Failure {
        let misspelled = near_miss(key, map.root.fields().map(|(name, _)| name));
        let fix = misspelled.map(|meant| Fix::Key(meant.to_owned())).or_else(|| {
            let inside = self.find(map.root, key).map(|rest| format!("{}{rest}", with_any_item(&at.to_path())));
            let anywhere = || Some(format!("{}{}", Path::of_keys(start_keys), self.find(start, key)?));
            inside.or_else(anywhere).map(Fix::MoveTo)
        });
        Failure::new(Reason::UnknownField, type_name(map.root, start, at)).with_fix(fix)
    }

    fn find(&mut self, within: Layer<'_>, key: &str) -> Option<String> {
        let question = (within.object()?.0.to_owned(), key.to_owned());
        self.0.entry(question).or_insert_with(|| within.find_field(key)).clone()
    }
}

fn with_any_item(path: &Path) -> Path {
    path.steps().map(|step| if matches!(step, Step::Item { .. }) { Step::Key("*") } else { step }).collect()
}

/// `Container` for a type with a name. Those of a CRD have none, so they go by kind and field: "HelmRelease's `spec`".
fn type_name(map: Layer<'_>, start: Layer<'_>, at: &Location<'_>) -> String {
    fn short_name(layer: Layer<'_>) -> &str {
        let name = layer.object().map_or("", |(name, _)| name);
        name.split_once('#').map_or_else(|| name.rsplit('.').next().unwrap_or(name), |(hint, _)| hint)
    }
    if map.is_named() || at.is_at(&[]) {
        short_name(map).to_owned()
    } else {
        format!("{}'s `{}`", short_name(start), short_name(map))
    }
}
