//! Masks the text of a kustomization or a config, for a diff of the whole file. Lines keep their numbers.

use std::ops::Range;

use foldhash::HashSet;
use krm_fn::Resource;
use krm_fn::yaml::{NodeRef, Stream};

use super::MASK;
use crate::problem::Secrecy;

/// The fields of a kustomization from which Secrets are made, or may be.
const GENERATOR_FIELDS: [&str; 2] = ["literals", "valuesInline"];

/// The kinds of the resources in a build that are, or hold, a Secret.
pub(crate) struct SecretKinds(HashSet<String>);

impl SecretKinds {
    pub fn among<'r>(resources: impl Iterator<Item = &'r Resource>) -> Self {
        let secrets = resources.filter(|resource| Secrecy::of(resource.root.view()) != Secrecy::Open);
        Self(secrets.map(|resource| resource.kind().to_owned()).collect())
    }

    /// Whether the text of a patch may hold a Secret's values, given the `target` of its entry.
    pub fn may_patch_secret(&self, target: Option<NodeRef<'_>>, patch: &str) -> bool {
        let Ok(stream) = Stream::parse(patch) else { return true };
        stream.roots().any(|document| self.may_be_for_secret(target, document.view()))
    }

    fn may_be_for_secret(&self, target: Option<NodeRef<'_>>, patch: NodeRef<'_>) -> bool {
        let kind = target.filter(|target| target.is_map()).unwrap_or(patch).get("kind").map(NodeRef::text);
        // A target without a kind, or with a pattern for it, may match any.
        let kind = kind.filter(|kind| !kind.is_empty() && kind.chars().all(char::is_alphanumeric));
        Secrecy::of(patch) != Secrecy::Open
            || kind.map_or(!self.0.is_empty(), |kind| self.0.contains(kind) || Secrecy::of_kind(kind) != Secrecy::Open)
    }

    /// The text with a mask for each value that may be a Secret's. Comments beside those may hold earlier values.
    pub fn redact_file(&self, text: &str) -> String {
        let Ok(stream) = Stream::parse(text) else { return String::new() };
        let mut ranges = Vec::new();
        stream.roots().for_each(|root| self.find(root.view(), Secrecy::Open, &mut ranges));
        ranges.sort_by_key(|range| range.start);
        let (mut masked, mut at) = (String::new(), 0);
        for range in &ranges {
            if range.start >= at {
                masked += &text[at..range.start];
                masked.extend(text[range.clone()].split_inclusive('\n').enumerate().map(mask_line));
                at = range.end;
            }
        }
        masked += &text[at..];
        let lowered = text.to_lowercase();
        if ranges.is_empty() && !["secret", "stringdata"].iter().any(|word| lowered.contains(word)) {
            return masked;
        }
        masked.split_inclusive('\n').map(mask_comment).collect()
    }

    fn find(&self, node: NodeRef<'_>, secrecy: Secrecy, ranges: &mut Vec<Range<usize>>) {
        if node.as_text().is_some_and(|text| secrecy != Secrecy::Open || self.is_secret_document(text)) {
            ranges.extend(node.span().map(|span| span.range()));
        }
        node.items().for_each(|item| self.find(item, secrecy, ranges));
        for (key, value) in node.fields().filter(|(key, _)| *key != "configMapGenerator") {
            let is_secret = match (key, value.as_text()) {
                ("patch", Some(patch)) => self.may_patch_secret(node.get("target"), patch),
                ("patch", None) => self.may_be_for_secret(node.get("target"), value),
                _ => GENERATOR_FIELDS.contains(&key),
            };
            self.find(value, secrecy.max(Secrecy::when(is_secret)), ranges);
        }
    }

    /// Whether a string is a patch for a Secret, or the config of a generator or transformer that may hold one.
    fn is_secret_document(&self, text: &str) -> bool {
        let is_secret = |root: NodeRef<'_>| {
            let is_secret_kind =
                |kind: &str| kind.contains("Secret") || kind.starts_with("Patch") || self.0.contains(kind);
            root.get("kind").is_some_and(|kind| is_secret_kind(kind.text())) || Secrecy::of(root) != Secrecy::Open
        };
        Stream::parse(text).is_ok_and(|stream| stream.roots().any(|root| is_secret(root.view())))
    }
}

fn mask_line((index, line): (usize, &str)) -> String {
    let content = line.trim();
    let is_block_header = index == 0 && content.starts_with(['|', '>']);
    if content.is_empty() || is_block_header { line.to_owned() } else { line.replacen(content, MASK, 1) }
}

/// A `#` inside a string is taken for a comment too, which only hides more.
fn mask_comment(line: &str) -> String {
    let content = line.trim_end();
    let starts_comment = |&(at, _): &(usize, &str)| {
        content[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '\u{feff}')
    };
    match content.match_indices('#').find(starts_comment) {
        Some((at, _)) => format!("{}# {MASK}{}", &content[..at], &line[content.len()..]),
        None => line.to_owned(),
    }
}
