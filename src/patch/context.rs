//! What the three patch types share while one patch is applied to one resource.

use std::cell::Cell;

use krm_fn::Host;
use krm_fn::yaml::{Node, NodeRef};

use super::expressions::Scope;
use super::options::Options;
use crate::edit::{Budget, Change, Checkpoint, Editable, Editor, Read};
use crate::path::{Location, Path, Pointer};
use crate::problem::{Fault, Problem};
use crate::schema::{DeclaredKey, KeySource, ListSchema, SchemaCursor, WellKnownKind};

/// Whether a patch's numbers are still spelt as their author wrote them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    AsWritten,
    /// kustomize sends inline YAML through JSON, where `0027` becomes `23`.
    Normalized,
}

/// An entry of `mergeKeys`.
#[derive(Debug)]
pub(crate) struct MergeKey {
    /// The list. `*` is any item or key.
    pub path: Pointer,
    pub keys: Vec<String>,
}

pub(crate) struct Settings<'a> {
    pub options: Options,
    pub host: Host,
    /// Each with a flag that is set when it is used.
    pub merge_keys: Vec<(&'a MergeKey, &'a Cell<bool>)>,
    /// How many steps lead to where the patch starts.
    pub start_depth: usize,
    pub kind: WellKnownKind,
    pub sources: &'a [Source],
}

/// A resource that a `copy` reads.
pub(crate) struct Source {
    /// The operation's `source`.
    pub written: Node,
    /// The resource's index in the input.
    pub resource: usize,
    pub root: Node,
}

/// How a list of a patch was merged into a list of the resource. This need not have changed anything.
#[derive(Clone, Debug)]
pub(crate) struct ListMerge {
    pub path: Path,
    pub basis: ListBasis,
    /// The list in the patch, or the operation.
    pub cause: Node,
}

/// By which rule a list was merged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ListBasis {
    /// By these fields or, with none, by the items' values.
    Key(Box<[String]>, KeySource),
    /// By these parts of the items' identity, since the patch said to merge.
    Identity(&'static [&'static str]),
    /// The only item of each list stands for the other, since the patch has a directive inside its own.
    OnlyItem,
    /// The patch said to add what is not there yet.
    Added,
    /// The patch said to replace it.
    ReplacedOnRequest,
    /// It has no key, and the patch said nothing.
    Replaced,
}

/// What a patch did to one resource.
#[derive(Default)]
pub(crate) struct Log {
    pub changes: Vec<Change>,
    pub reads: Vec<Read>,
    pub lists: Vec<ListMerge>,
    pub problems: Vec<Problem>,
}

pub(crate) struct Context<'a> {
    pub(super) settings: Settings<'a>,
    pub editor: Editor<'a>,
    pub numbers: Numbers,
    pub scope: Scope,
    /// How many scalars have been given another spelling than the patch's.
    pub(super) requoted_scalars: usize,
    lists: Vec<ListMerge>,
}

impl<'a> Context<'a> {
    pub fn new(settings: Settings<'a>, budget: &'a mut Budget) -> Self {
        let editor = Editor::new(budget);
        Self {
            settings,
            editor,
            numbers: Numbers::AsWritten,
            scope: Scope::default(),
            requoted_scalars: 0,
            lists: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Log {
        let reads = std::mem::take(&mut self.editor.reads);
        let (changes, problems) = self.editor.finish();
        Log { changes, reads, lists: self.lists, problems }
    }

    /// A point to return to, if the patch turns out not to apply to `start`.
    pub fn checkpoint(&self, start: &Editable<'_>) -> (Checkpoint, usize) {
        (self.editor.checkpoint(start), self.lists.len())
    }

    pub fn roll_back(&mut self, start: &mut Editable<'_>, (checkpoint, lists): (Checkpoint, usize)) {
        self.editor.roll_back(start, checkpoint);
        self.lists.truncate(lists);
    }

    pub(super) fn problem(&self, at: Location<'_>, fault: impl Into<Fault>, cause: NodeRef<'_>) -> Problem {
        self.editor.problem(at, fault, cause)
    }

    pub(super) fn report(&mut self, at: Location<'_>, fault: impl Into<Fault>, cause: NodeRef<'_>) {
        self.editor.report(at, fault, cause);
    }

    pub(super) fn raise(&mut self, problem: Problem) {
        self.editor.problems.push(problem);
    }

    pub(super) fn log_list(&mut self, list: &Editable<'_>, basis: ListBasis, cause: NodeRef<'_>) {
        if !list.is_draft() {
            let cause = self.editor.operation.clone().unwrap_or_else(|| cause.to_node());
            self.lists.push(ListMerge { path: list.at.to_path(), basis, cause });
        }
    }

    /// How the list at `at` merges: by the user's `mergeKeys`, else by the schemas.
    pub(super) fn list_schema<'n>(
        &self,
        at: Location<'_>,
        schema: SchemaCursor<'a>,
        base: Option<NodeRef<'n>>,
        patch: &[NodeRef<'n>],
    ) -> ListSchema<'a> {
        let mut list = schema.list(at.field_name(), base, patch.iter().copied());
        // A pod template is read as the built-in type, but Knative's may still have one container with no name.
        let is_lone_and_nameless = |items: &mut dyn Iterator<Item = NodeRef<'n>>| {
            items.map(|item| item.is_map() && item.get("name").is_none()).eq([true])
        };
        if self.settings.start_depth > 0
            && list.items.is_container()
            && is_lone_and_nameless(&mut base.into_iter().flat_map(NodeRef::items))
            && is_lone_and_nameless(&mut patch.iter().copied())
        {
            list.key = Some((DeclaredKey::LoneContainer, KeySource::Shape));
        }
        let is_for_this_list = |key: &MergeKey| {
            let below_start = at.steps_back().take(at.depth().saturating_sub(self.settings.start_depth));
            key.path.matches_backwards(below_start) || key.path.matches_backwards(at.steps_back())
        };
        if let Some((key, is_used)) = self.settings.merge_keys.iter().find(|(key, _)| is_for_this_list(key)) {
            is_used.set(true);
            list.key = Some((DeclaredKey::Fields(&key.keys), KeySource::User));
        }
        list
    }
}
