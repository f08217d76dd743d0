//! The table that is compiled in. It costs nothing at start-up: a line is found by binary search and decoded on first use.

use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::HashMap;

use super::table::{self, Dialect, Object, Schema};

const TABLE: &str = include_str!("bundled.txt");

/// A kind's versions, each with its root type.
pub(super) type Versions = [(&'static str, Schema)];

/// What has been decoded. It is leaked, which the size of the table bounds.
#[derive(Default)]
struct Decoded {
    kinds: HashMap<String, &'static Versions>,
    objects: HashMap<String, &'static Object>,
}

static DECODED: LazyLock<Mutex<Decoded>> = LazyLock::new(Mutex::default);

pub(super) fn versions(dialect: Dialect, group: &str, kind: &str) -> &'static Versions {
    let prefix = table::kind_prefix(dialect, group, kind);
    let kinds = &mut DECODED.lock().unwrap_or_else(PoisonError::into_inner).kinds;
    kinds.get(&prefix).copied().unwrap_or_else(|| {
        let lines = lines_after(&prefix).filter_map(|rest| rest.split_once(' '));
        let versions: &Versions =
            lines.map(|(version, root)| (version, Schema::decode(root))).collect::<Vec<_>>().leak();
        kinds.insert(prefix, versions);
        versions
    })
}

/// Whether any group has a kind of this name.
pub(super) fn has_kind(name: &str) -> bool {
    let lines =
        [Dialect::BuiltIn, Dialect::Custom].into_iter().flat_map(|dialect| lines_after(table::kinds_prefix(dialect)));
    lines.filter_map(|line| line.split(['/', ' ']).nth(1)).any(|kind| kind == name)
}

pub(super) fn object(name: &str) -> Option<&'static Object> {
    let objects = &mut DECODED.lock().unwrap_or_else(PoisonError::into_inner).objects;
    objects.get(name).copied().or_else(|| {
        let fields = lines_after(&table::object_prefix(name)).next()?;
        let object: &Object = Box::leak(Box::new(table::decode_object(fields)));
        objects.insert(name.to_owned(), object);
        Some(object)
    })
}

/// A set of validation keywords, as JSON.
pub(super) fn keywords(name: &str) -> Option<&'static str> {
    lines_after(&table::keywords_prefix(name)).next()
}

/// The rest of each line that starts with `prefix`.
fn lines_after(prefix: &str) -> impl Iterator<Item = &'static str> {
    let (mut low, mut high) = (0, TABLE.len());
    while low < high {
        let middle = TABLE.floor_char_boundary(low.midpoint(high));
        let start = TABLE[..middle].rfind('\n').map_or(0, |at| at + 1);
        if &TABLE[start..] < prefix {
            low = TABLE[middle..].find('\n').map_or(TABLE.len(), |at| middle + at + 1);
        } else {
            high = start;
        }
    }
    TABLE[low..].lines().map_while(move |line| line.strip_prefix(prefix))
}

#[cfg(test)]
mod tests {
    use krm_fn::yaml::Node;

    use super::*;
    use crate::expression::Rule;
    use crate::schema::Constraints;

    #[test]
    fn every_line_is_found_and_decodes_to_itself() {
        for line in TABLE.lines().filter_map(|line| line.strip_prefix("type ")) {
            let (name, fields) = line.split_once(' ').unwrap();
            assert_eq!(table::encode_object(object(name).unwrap()), fields);
        }
        for line in TABLE.lines().filter_map(|line| line.strip_prefix("keywords ")) {
            let (name, json) = line.split_once(' ').unwrap();
            assert_eq!(Node::parse(keywords(name).unwrap()).unwrap().view().to_json(), json);
        }
        assert_eq!(versions(Dialect::BuiltIn, "autoscaling", "HorizontalPodAutoscaler").len(), 2);
        assert!(versions(Dialect::BuiltIn, "apps", "Deploy").is_empty());
    }

    #[test]
    fn every_pattern_and_rule_compiles() {
        for json in TABLE.lines().filter_map(|line| Some(line.strip_prefix("keywords ")?.split_once(' ')?.1)) {
            let constraints = Constraints::read(Node::parse(json).unwrap().view());
            let patterns = constraints.pattern.iter().filter_map(|pattern| regex_lite::Regex::new(pattern).err());
            let rules = constraints.rules.iter().filter_map(|rule| Rule::compile(&rule.expression).err());
            let errors: Vec<_> = patterns.map(|it| it.to_string()).chain(rules.map(|it| it.to_string())).collect();
            assert!(errors.is_empty(), "{json}: {errors:?}");
        }
    }
}
