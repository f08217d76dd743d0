//! Compiles a `target`.

use krm_fn::yaml::NodeRef;

use super::reader::Reader;
use super::types;
use crate::field_names::field_names;
use crate::problem::{ConfigFault, Problem};
use crate::target::{LabelSelector, Pattern, Target};

/// How group, version, kind, name and namespace are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Matching {
    Regex,
    Exact,
}

impl Reader<'_> {
    pub(super) fn target(&mut self, node: NodeRef<'_>, matching: Matching) -> Option<Target> {
        if self.refuse_blank(node, "target") {
            return None;
        }
        let fields: types::Target<'_> = self.value(node)?;
        for (field, value) in node.fields().filter(|(field, _)| field_names::<types::Target<'_>>().contains(field)) {
            // The core group's name is the empty string.
            if field != "group" || value.as_str() != Some("") {
                self.refuse_blank(value, field);
            }
        }
        let mut faults = Vec::new();
        let mut pattern = |field, text: Option<&str>| {
            let text = text.unwrap_or_default();
            let pattern = if matching == Matching::Exact { Some(Pattern::exact(text)) } else { self.regex(text) };
            faults.extend(
                pattern.is_none().then(|| (field, ConfigFault::BadPattern { field, pattern: text.to_owned() })),
            );
            pattern.unwrap_or_default()
        };
        let (group, version, kind) =
            (pattern("group", fields.group), pattern("version", fields.version), pattern("kind", fields.kind));
        let (name, namespace) = (pattern("name", fields.name), pattern("namespace", fields.namespace));
        let mut selector = |field, text: Option<&str>| {
            let parsed = LabelSelector::parse(text.unwrap_or_default());
            parsed
                .map_err(|requirement| faults.push((field, ConfigFault::BadSelector { field, requirement })))
                .unwrap_or_default()
        };
        let (labels, annotations) = (
            selector("labelSelector", fields.label_selector),
            selector("annotationSelector", fields.annotation_selector),
        );
        for (field, fault) in faults {
            self.report(Problem::new(fault).at(node.get(field).unwrap_or(node)));
        }
        Some(Target { group, version, kind, name, namespace, labels, annotations })
    }

    fn regex(&mut self, text: &str) -> Option<Pattern> {
        if let Some(known) = self.regexes.get(text) {
            return Some(known.clone());
        }
        let pattern = Pattern::regex(text)?;
        if matches!(pattern, Pattern::Regex(_)) {
            self.regexes.insert(text.to_owned(), pattern.clone());
        }
        Some(pattern)
    }
}
