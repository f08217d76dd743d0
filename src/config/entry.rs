//! Compiles one entry of `patches`.

use std::sync::Arc;

use krm_fn::yaml::{Node, NodeRef};

use super::documents::RawDocument;
use super::plan::{Document, Patch, Selection, Start};
use super::reader::{Reader, stated};
use super::targets::Matching;
use super::types;
use crate::patch::{Body, Operation, Options, PatchType, WrittenExpression};
use crate::problem::{ConfigFault, PatchFault, PatchName, Problem, Secrecy};
use crate::target::{Header, Target};

/// Which tool's rules an entry follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EntryKind {
    Kustomize,
    /// The same, where the key that the patch is under is the name of its file.
    FileInConfigMap,
    /// cluster-api-operator's `patches`: target fields are exact, and no target means every resource.
    Provider,
    /// `manifestPatches`: RFC 7396, for every resource that fits the header.
    ManifestPatch,
}

impl Reader<'_> {
    pub(super) fn entry(&mut self, entry: NodeRef<'_>, entry_kind: EntryKind) {
        self.patches_before += 1;
        let name = PatchName { number: self.patches_before, config: self.name.clone() };
        let mut origin = self.origin_of(&name, entry);
        if entry.get("patch").or(entry.get("path")).is_none() {
            // This may be a line of the patch before it that has lost its indentation.
            origin.secrecy = origin.secrecy.max(self.origin.secrecy);
        }
        let config_origin = std::mem::replace(&mut self.origin, Arc::new(origin));
        let mut patch = None;
        match self.checked(|reader| patch = Some(reader.patch(name, entry, entry_kind))) {
            Some(()) => self.plan.patches.extend(patch),
            None => self.plan.rejected.extend(patch.map(|patch| (self.plan.patches.len(), patch))),
        }
        self.origin = config_origin;
    }

    fn patch(&mut self, name: PatchName, entry: NodeRef<'_>, entry_kind: EntryKind) -> Patch {
        let is_well_formed = self.checked(|reader| reader.value::<types::Entry>(entry)).flatten().is_some();
        let matching = if entry_kind == EntryKind::Provider { Matching::Exact } else { Matching::Regex };
        let selection = self.selection(entry, entry_kind, matching);
        let exclude = self.list(entry, "exclude").into_iter().filter_map(|node| self.target(node, matching)).collect();
        let start = entry.get("at").filter(|&at| !self.refuse_blank(at, "at")).and_then(|at| self.value(at));
        let when = entry.get("when").filter(|&when| !self.refuse_blank(when, "when"));
        let when = when.and_then(|when| WrittenExpression::compile(when).map_err(|problem| self.report(*problem)).ok());
        let options = self.options(entry).view().deserialize::<Options>().unwrap_or_default();
        self.plan.denying_warnings.extend(options.deny_warnings.then(|| (name.config.clone(), Some(name.number))));
        let merge_keys = [self.merge_keys(entry), self.shared_merge_keys.clone()];
        let stated_type = stated(entry, "type").and_then(|stated| self.value(stated));
        let stated_type = if entry_kind == EntryKind::ManifestPatch { Some(PatchType::Merge) } else { stated_type };
        if is_well_formed && entry.get("patch").or(stated(entry, "path")).is_none() {
            self.report(Problem::new(ConfigFault::MissingField { one_of: &["patch", "path"] }).at(entry));
        }
        let raw_documents = self.raw_documents(&name, entry, entry_kind);
        let mut patch = Patch {
            name,
            origin: Arc::clone(&self.origin),
            selection,
            exclude,
            start,
            when,
            stated_type,
            options,
            params: self.params.clone(),
            documents: Box::default(),
            merge_keys,
        };
        patch.documents =
            raw_documents.into_iter().filter_map(|text| self.document(text, &patch, is_well_formed)).collect();
        if entry_kind == EntryKind::Provider && entry.get("target").or(entry.get("targets")).is_none() {
            patch.documents.iter().for_each(|document| self.warn_of_ignored_header(document));
        }
        patch
    }

    fn warn_of_ignored_header(&mut self, document: &Document) {
        if let Some((kind, node)) = document.header.kind.as_deref().zip(document.origin.root.get("kind")) {
            let fault = ConfigFault::ProviderIgnoresHeader { kind: kind.to_owned() };
            self.report(Problem::new(fault).at(node).within(&document.origin));
        }
    }

    fn selection(&mut self, entry: NodeRef<'_>, entry_kind: EntryKind, matching: Matching) -> Selection {
        self.are_both_stated(entry, "target", "targets");
        if let Some(targets) = entry.get("targets") {
            self.refuse_blank(targets, "targets");
        }
        let nodes: Vec<_> = entry.get("target").into_iter().chain(self.list(entry, "targets")).collect();
        match entry_kind {
            _ if !nodes.is_empty() || entry.get("targets").is_some() => Selection::Targets(
                nodes.into_iter().filter_map(|node| Some((self.target(node, matching)?, node.to_node()))).collect(),
            ),
            EntryKind::Provider => Selection::Targets([(Target::default(), entry.to_node())].into()),
            EntryKind::ManifestPatch => Selection::EveryMatchingHeader,
            EntryKind::Kustomize | EntryKind::FileInConfigMap => Selection::Header,
        }
    }

    fn document(&mut self, text: RawDocument, patch: &Patch, is_well_formed: bool) -> Option<Document> {
        let RawDocument { mut origin, numbers } = text;
        let root = origin.root.clone();
        let mut problems = Vec::new();
        let body = Body::compile(root.view(), patch.stated_type, patch.options, &mut problems);
        let header = if patch.start.is_some() { Header::default() } else { Header::of(root.view()) };
        if let Some(part) = root.get("kind").or(root.get("apiVersion")).filter(|_| patch.start.is_some()) {
            problems.push(Problem::new(PatchFault::HeaderInTemplatePatch).at_key_of(part));
        }
        if patch.start.is_none() && !matches!(patch.selection, Selection::Targets(_)) {
            let blank = Header::blank_parts(root.view());
            problems.extend(blank.map(|(field, node)| Problem::new(ConfigFault::BlankField { field }).at_key_of(node)));
        }
        if let Some(name) =
            root.get("name").filter(|name| patch.start == Some(Start::Containers) && name.kind().is_scalar())
        {
            // With `when`, the patch may well be for one container, and mean to rename it.
            problems
                .extend(patch.when.is_none().then(|| Problem::new(PatchFault::NameInContainerPatch).at_key_of(name)));
        }
        let selects_everything = match &patch.selection {
            Selection::Targets(targets) => targets.iter().any(|(target, _)| target.is_empty()),
            _ => header.is_empty(),
        };
        let is_delete = matches!(body, Some(Body::Delete(_)));
        if is_delete && patch.start.is_some() {
            problems.push(
                Problem::new(PatchFault::BadDirective(crate::problem::DirectiveFault::DeletesTemplate))
                    .at(root.get("$patch")?),
            );
        } else if is_delete && selects_everything && patch.exclude.is_empty() && is_well_formed {
            problems.push(Problem::new(PatchFault::DeletesEverything).at(root.get("$patch")?));
        }

        // The resources are not known yet, so a patch that states no kind may be for a Secret if its text or its entry says so.
        let kinds: Vec<_> = match &patch.selection {
            Selection::Targets(targets) => targets.iter().map(|(target, _)| target.kind.literal()).collect(),
            _ => vec![header.kind.as_deref()],
        };
        let secrecy = kinds
            .iter()
            .flatten()
            .map(|kind| Secrecy::of_kind(kind))
            .fold(Secrecy::of(root.view()).max(self.guesser.of_aliases(root.view())), Secrecy::max);
        let is_for_unknown_kind =
            (kinds.contains(&None) || kinds.is_empty() || !is_well_formed) && patch.start.is_none();
        origin.secrecy =
            if is_for_unknown_kind { secrecy.max(origin.secrecy).max(patch.origin.secrecy) } else { secrecy };
        let origin = Arc::new(origin);
        problems.into_iter().for_each(|problem| self.report(problem.within(&origin)));
        // The patch is rejected if it has no body, and is kept only to try corrections.
        let body = body.unwrap_or_else(|| Body::Json(Box::default()));
        let entry_origin = std::mem::replace(&mut self.origin, Arc::clone(&origin));
        let written_sources = body.operations().iter().filter_map(Operation::source).filter(|_| !patch.options.strict);
        let sources =
            written_sources.filter_map(|node| Some((self.target(node, Matching::Regex)?, node.to_node()))).collect();
        self.origin = entry_origin;
        Some(Document { origin, header, body, numbers, sources, secrecy })
    }
}

/// An entry of `patches` made of other fields. Messages point at `model`.
pub(super) fn entry_of<'n>(
    model: NodeRef<'_>,
    fields: impl IntoIterator<Item = (&'static str, Option<NodeRef<'n>>)>,
) -> Node {
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect::<Node>().written_like(model)
}
