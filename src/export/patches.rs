//! Turns a run into the entries of a `patches:` list.

use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};

use super::operation::{Operation, patch_text};
use super::resource::History;
use super::selection::{MergeKeys, selected_labels};
use super::target::{Target, Targets};
use super::trace::Intent;
use super::{ANNOTATIONS, Refusal, Refused, item};
use crate::config::{Document, Patch, Plan, Selection};
use crate::edit::{Change, ChangeKind, Purpose, Read};
use crate::engine::{Application, Outcome, Run};
use crate::expression::Extent;
use crate::patch::Body;
use crate::path::{Path, Step};
use crate::problem::{ExportFault, Problem, Secrecy, Unsupported};
use crate::redact::{SecretPlaces, masked};

/// The entries of a `patches:` list that does under plain kustomize what the run did.
pub fn patches(plan: &Plan, run: &Run) -> Result<Node, Refusal> {
    entries(plan, run, Labels::Tested)
}

/// The same without tests of the labels that a target reads, for patches that may keep that target.
pub(crate) fn patches_for_advice(plan: &Plan, run: &Run) -> Result<Node, Refusal> {
    entries(plan, run, Labels::Untested)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Labels {
    Tested,
    Untested,
}

fn entries(plan: &Plan, run: &Run, labels: Labels) -> Result<Node, Refusal> {
    if run.has_failed() {
        return Err(Refusal(run.problems.clone()));
    }
    let mut log = Log::new(run);
    run.log.chunk_by(|a, b| a.patch == b.patch).for_each(|applications| log.follow_patch(plan, applications, labels));
    let Log { mut histories, mut refused, by_resource, .. } = log;

    // A deletion may free a name that another resource takes.
    let mut order = Vec::from_iter(0..run.outcomes.len());
    order.sort_by_key(|&index| run.outcomes[index].after.is_some());
    let mut targets = Targets::default();
    for (turn, outcome) in order.iter().map(|&index| &run.outcomes[index]).enumerate() {
        targets.add(turn, &outcome.before, outcome.after.as_ref());
    }
    let mut entries = Node::list();
    for (turn, index) in order.into_iter().enumerate() {
        let (Some(history), outcome) = (histories[index].take(), &run.outcomes[index]) else { continue };
        let by_namespace = by_resource[index].iter().any(|&it| selects_by_namespace(&plan.patches[run.log[it].patch]));
        match entries_for(outcome, history, || targets.of(turn, &outcome.before, by_namespace)) {
            Ok(own) => own.into_iter().for_each(|entry| entries.push(entry)),
            Err(refusal) => refused.push((index, refusal)),
        }
    }
    if refused.is_empty() {
        return Ok(entries);
    }
    refused.sort_by_key(|(index, _)| *index);
    refused.dedup_by_key(|(index, _)| *index);
    let problem = |(index, (fault, path)): (usize, Refused)| {
        let resource = run.outcomes[index].before.clone();
        let secrecy = Secrecy::of(resource.root.view());
        Problem { secrecy, resources: vec![resource], ..Problem::new(fault).in_field(path) }
    };
    Err(Refusal(refused.into_iter().map(problem).collect()))
}

/// The histories of the resources that the run has changed or read.
struct Log<'r> {
    run: &'r Run,
    by_resource: Vec<Vec<usize>>,
    histories: Vec<Option<History>>,
    refused: Vec<(usize, Refused)>,
}

impl<'r> Log<'r> {
    fn new(run: &'r Run) -> Self {
        let histories = run.outcomes.iter().map(|_| None).collect();
        Self { run, by_resource: run.log_by_resource(), histories, refused: Vec::new() }
    }

    fn history(&mut self, resource: usize) -> &mut History {
        self.histories[resource].get_or_insert_with(|| {
            let Outcome { before, after } = &self.run.outcomes[resource];
            let changes = self.by_resource[resource].iter().flat_map(|&application| &self.run.log[application].changes);
            let states = [before].into_iter().chain(after).map(|state| &state.root);
            History::new(before, SecretPlaces::in_any_of(states).with_changes(changes))
        })
    }

    /// Follows one patch through the resources that it has met.
    fn follow_patch(&mut self, plan: &Plan, applications: &[Application], labels: Labels) {
        let Some(patch) = applications.first().map(|first| &plan.patches[first.patch]) else { return };
        // A patch sees other resources as they were before it.
        for read in applications.iter().flat_map(guarded_reads) {
            read.resource.into_iter().for_each(|source| self.note_read(source, &read.path, read.purpose, read.extent));
        }
        for Application { resource, .. } in
            applications.iter().filter(|it| labels == Labels::Tested && !it.changes.is_empty())
        {
            for path in selected_labels(patch, &self.run.outcomes[*resource].before) {
                self.note_read(*resource, &path, Purpose::Condition, Extent::Value);
            }
        }
        let mentions_params = |document: &Document| document.origin.root.view().to_json().contains("params");
        let may_write_override = plan.has_overrides && patch.documents.iter().any(mentions_params);
        for application in applications {
            self.follow(patch, application);
            let mut changes = application.changes.iter().filter(|_| may_write_override);
            let secret = changes.find(|change| self.history(application.resource).writes_secret(change));
            self.refused
                .extend(secret.map(|it| (application.resource, (ExportFault::SecretFromFlag, it.path.clone()))));
        }
    }

    fn follow(&mut self, patch: &Patch, application: &Application) {
        let (resource, changes) = (application.resource, &application.changes);
        let mut reads: Vec<_> = guarded_reads(application).filter(|read| read.resource.is_none()).collect();
        reads.sort_by_key(|read| read.changes_before);
        let mut reads = reads.into_iter().peekable();
        let (mut copied, keys) = (None, MergeKeys::of(application));
        for index in 0..=changes.len() {
            while let Some(read) = reads.next_if(|read| read.changes_before <= index) {
                self.history(resource).note_key_fields(&read.path, |list| keys.fields_for(list, &read.cause));
                // A move logs its removal first.
                let write = (index..changes.len()).take(2).find(|&it| changes[it].kind.new_value().is_some());
                let write = write.filter(|&it| read.purpose == Purpose::Copy && changes[it].cause.is(&read.cause));
                match write.and_then(|it| self.history(resource).note_secret_copy(&read.path, &changes[it])) {
                    Some(()) => copied = write,
                    None => self.note_read(resource, &read.path, read.purpose, read.extent),
                }
            }
            let Some(change) = changes.get(index).filter(|_| copied != Some(index)) else { continue };
            for path in items_found_by(change) {
                self.history(resource).note_key_fields(&path, |list| keys.fields_for(list, &change.cause));
            }
            if depends_on_old_value(change) {
                self.note_read(resource, &change.path, Purpose::Compute, Extent::Value);
            }
            self.history(resource).note_change(change, intent_of(patch, change));
        }
    }

    fn note_read(&mut self, resource: usize, path: &Path, purpose: Purpose, extent: Extent) {
        let refusal = self.history(resource).note_read(path, purpose, extent).err();
        self.refused.extend(refusal.map(|refusal| (resource, refusal)));
    }
}

/// What has led to no change needs no test, unless the config itself requires that test to pass.
fn guarded_reads(application: &Application) -> impl Iterator<Item = &Read> {
    let is_required =
        |read: &Read| read.cause.get("op").is_some_and(|op| op.text() == "test") && !is_set(&read.cause, "optional");
    application.reads.iter().filter(move |read| !application.changes.is_empty() || is_required(read))
}

/// The path of a change and, if it puts an item somewhere, those of the other items that a selector may have found.
fn items_found_by(change: &Change) -> impl Iterator<Item = Path> {
    let others = match (change.path.last(), &change.kind) {
        (Some(Step::Item { index, .. }), ChangeKind::Insert { .. }) => Vec::from_iter(index.checked_sub(1)),
        (Some(Step::Item { index, .. }), &ChangeKind::Move { from }) => vec![from, index.saturating_sub(1), index + 1],
        _ => Vec::new(),
    };
    let sibling = |index| change.path.prefix(change.path.depth() - 1).join(item(index));
    others.into_iter().map(sibling).chain([change.path.clone()])
}

/// Whether a change would differ if its place held something else. A plain patch can only replace a string whole.
fn depends_on_old_value(change: &Change) -> bool {
    let edits_text = change.cause.get("op").is_some_and(|op| ["substitute", "append", "prepend"].contains(&op.text()));
    let is_new_item = matches!(change.path.last(), Some(Step::Item { .. })) && change.kind.old_value().is_none();
    change.path.enclosing_string().is_some() || (!is_new_item && (edits_text || is_set(&change.cause, "ifAbsent")))
}

fn is_set(operation: &Node, flag: &str) -> bool {
    operation.get("op").and(operation.get(flag)).and_then(|flag| flag.as_bool()) == Some(true)
}

fn intent_of(patch: &Patch, change: &Change) -> Intent {
    if change.kind.new_value().is_none() {
        return Intent::Keep;
    }
    let cause = change.cause.view();
    let says = |node: NodeRef<'_>, key| node.get(key).is_some_and(|word| word.text() == "replace");
    let asks_to_replace = says(cause, "op")
        || [cause].into_iter().chain(cause.items()).any(|node| says(node, "$patch"))
        || (cause.is_list() && cause.is_empty())
        || patch.documents.iter().all(|document| matches!(document.body, Body::Merge(_)));
    if asks_to_replace { Intent::Replace } else { Intent::Keep }
}

fn selects_by_namespace(patch: &Patch) -> bool {
    let by_target = match &patch.selection {
        Selection::Targets(targets) => targets.iter().any(|(target, _)| target.namespace.source().is_some()),
        _ => patch.documents.iter().any(|document| document.header.namespace.is_some()),
    };
    by_target || patch.exclude.iter().any(|target| target.namespace.source().is_some())
}

fn entries_for(outcome: &Outcome, history: History, target: impl Fn() -> Option<Target>) -> Result<Vec<Node>, Refused> {
    let mut operations = history.operations(outcome.after.as_ref())?;
    if operations.is_empty() && outcome.after.is_some() {
        return Ok(Vec::new());
    }
    let refuse = |unsupported| (ExportFault::Unsupported(unsupported), Path::default());
    if outcome.before.name().is_empty() {
        return Err(refuse(Unsupported::NoName));
    }
    let Target { node, name, reads_history } = target().ok_or(refuse(Unsupported::SharedTarget))?;
    if outcome.after.is_none() && reads_history {
        // A first patch would hide the resource from the one that deletes it.
        operations.clear();
    } else if let Some(name) = name {
        // A target also meets each resource that once had this name.
        let path = Path::of_keys(&["metadata", "name"]);
        operations.retain(|operation| !matches!(operation, Operation::Test(tested, _) if *tested == path));
        operations.insert(0, Operation::Test(path, name.into()));
    }
    outcome.after.iter().for_each(|after| operations.extend(keep_annotation_texts(after)));
    let json_patch = (!operations.is_empty()).then(|| patch_text(&operations));
    let patches =
        json_patch.into_iter().chain(outcome.after.is_none().then(|| deletion(&outcome.before).view().to_yaml()));
    let entry = |patch: String| Node::from_iter([("target", node.clone()), ("patch", patch.into())]);
    Ok(patches.map(entry).collect())
}

/// kustomize turns an unquoted `1.10` in an annotation into `"1.10"`, but into `"1.1"` once a JSON patch has met it.
fn keep_annotation_texts(resource: &Resource) -> Vec<Operation> {
    let operations = |root: &Node| {
        let annotations = root.view().get_path(&ANNOTATIONS).into_iter().flat_map(NodeRef::fields);
        let at_risk = annotations.filter(|(_, value)| value.as_number().is_some_and(|number| number != value.text()));
        Vec::from_iter(at_risk.flat_map(|(key, value)| {
            let path = Path::of_keys(&ANNOTATIONS).join(Step::Key(key));
            [Operation::Test(path.clone(), value.to_node()), Operation::Replace(path, value.text().into())]
        }))
    };
    if operations(&resource.root).is_empty() { Vec::new() } else { operations(&masked(&resource.root)) }
}

fn deletion(resource: &Resource) -> Node {
    let metadata = Node::from_iter([("name", resource.name())]);
    let header =
        ["apiVersion", "kind"].into_iter().filter_map(|key| Some((key, resource.root.get(key)?.text().into())));
    [("$patch", "delete".into())].into_iter().chain(header).chain([("metadata", metadata)]).collect()
}
