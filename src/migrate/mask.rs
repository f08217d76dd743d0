//! Hides what may be a Secret's values in the files of a diff. Lines keep their numbers.

use foldhash::HashSet;
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef, Stream};

use super::draft::Config;
use crate::config::{Document, Plan};
use crate::kustomize::part_of;
use crate::problem::{Secrecy, secret};

pub(super) struct Secrets {
    /// Of the resources in the build that are, or hold, a Secret.
    kinds: HashSet<String>,
    /// The texts of patches that may be for one of those, before and after pinning.
    patches: HashSet<String>,
}

impl Secrets {
    pub fn among<'r>(built: impl Iterator<Item = &'r Resource>) -> Self {
        let secrets = built.filter(|resource| Secrecy::of(resource.root.view()) == Secrecy::Secret);
        Self { kinds: secrets.map(|resource| resource.kind().to_owned()).collect(), patches: HashSet::default() }
    }

    /// `plan` is that of `config`.
    pub fn add(&mut self, config: &Config, plan: &Plan) {
        for patch in &plan.patches {
            let target = patch.origin.root.view().get("target").filter(|target| target.is_map());
            let is_secret = |document: &Document| {
                let kind = target.map_or(document.header.kind.as_deref(), |it| it.get("kind").map(NodeRef::text));
                // A target without a kind, or with a pattern for it, may match any.
                let kind = kind.filter(|kind| !kind.is_empty() && kind.chars().all(char::is_alphanumeric));
                document.origin.secrecy == Secrecy::Secret
                    || kind.map_or(!self.kinds.is_empty(), |kind| self.kinds.contains(kind))
            };
            if patch.documents.iter().any(is_secret) {
                let source = config.sources.get(patch.name.number - 1);
                let today = source.and_then(|(_, entry)| part_of(entry.view(), "patch")).map(NodeRef::text);
                let drafted = patch.documents.iter().filter_map(|it| Some(it.origin.root.view().span()?.source()));
                self.patches.extend(today.into_iter().chain(drafted).map(str::to_owned));
            }
        }
    }

    /// Whether this is the whole text of such a patch.
    pub fn holds(&self, text: &str) -> bool {
        self.patches.contains(text)
    }

    /// A kustomization or a config with each such string masked.
    pub fn masked(&self, text: &str) -> String {
        let Ok(stream) = Stream::parse(text) else { return String::new() };
        let mut ranges = Vec::new();
        stream.roots().for_each(|root| self.find(root.view(), Secrecy::Open, &mut ranges));
        ranges.sort_by_key(|range| range.start);
        let (mut masked, mut at) = (String::new(), 0);
        for range in ranges {
            if range.start >= at {
                masked += &text[at..range.start];
                masked.extend(text[range.clone()].split_inclusive('\n').enumerate().map(masked_line));
                at = range.end;
            }
        }
        masked + &text[at..]
    }

    fn find(&self, node: NodeRef<'_>, secrecy: Secrecy, ranges: &mut Vec<std::ops::Range<usize>>) {
        let is_secret_config = |root: &Node| {
            root.get("kind").is_some_and(|kind| kind.text().contains("Secret") || kind.text().starts_with("Patch"))
                || Secrecy::of(root.view()) == Secrecy::Secret
        };
        if let Some(text) = node.as_text() {
            let holds_config = || Stream::parse(text).is_ok_and(|stream| stream.roots().any(is_secret_config));
            let is_secret = secrecy == Secrecy::Secret || self.holds(text) || holds_config();
            ranges.extend(node.span().filter(|_| is_secret).map(|span| span.range()));
        }
        node.items().for_each(|item| self.find(item, secrecy, ranges));
        for (key, value) in node.fields().filter(|(key, _)| *key != "configMapGenerator") {
            self.find(value, secrecy.max(Secrecy::when(secret::KUSTOMIZATION_FIELDS.contains(&key))), ranges);
        }
    }
}

fn masked_line((index, line): (usize, &str)) -> String {
    let content = line.trim();
    let is_block_header = index == 0 && content.starts_with(['|', '>']);
    if content.is_empty() || is_block_header { line.to_owned() } else { line.replacen(content, "***", 1) }
}
