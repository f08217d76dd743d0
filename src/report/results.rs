//! A run as the `results` of a ResourceList: its problems, what each patch changed, and each list merged by shape.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt::Write;

use krm_fn::{FunctionResult, Severity};

use super::words::{self, Words};
use super::{message, printable};
use crate::edit::ChangeKind;
use crate::engine::{Application, Run, RunSecrets};
use crate::groups::grouped;
use crate::patch::{ListBasis, Verdict};
use crate::path::Path;
use crate::problem::{Problem, Secrecy};
use crate::redact::{Redactor, visible_path};
use crate::schema::KeySource;

/// Where a patch does the same to more resources than this, they share one result.
const MAX_SEPARATE_RESULTS: usize = 8;

/// After an error nothing is written, so only problems are listed.
pub fn results(run: &Run) -> Vec<FunctionResult> {
    let mut results = Vec::with_capacity(run.problems.len() + run.log.len());
    results.extend(run.problems.iter().map(of_problem));
    if !run.has_failed() {
        let secrecy = vec![OnceCell::new(); run.outcomes.len()];
        let secrets = run.log.iter().any(|application| !application.reads.is_empty()).then(|| RunSecrets::of(run));
        for applications in run.log.chunk_by(|a, b| a.patch == b.patch) {
            add_changes(applications, run, &secrecy, secrets.as_ref(), &mut results);
        }
    }
    results
}

fn of_problem(problem: &Problem) -> FunctionResult {
    let redactor = Redactor::for_problem(problem);
    let Words { summary, fix } = words::of(problem, redactor);
    let context = message::context(problem, redactor).map(|context| format!(" In {context}.")).unwrap_or_default();
    let text = format!("{summary}.{context} Fix: {fix}");
    let mut result = FunctionResult::new(problem.severity, printable(&text)).tagged("code", problem.code());
    if let Some(resource) = problem.resources.first() {
        result = result.about(resource);
    }
    let path = redactor.path();
    if path.is_root() { result } else { result.at_field(path.to_string()) }
}

/// For the log of one patch. `secrecy` is that of each resource, worked out where a path calls for it.
fn add_changes(
    applications: &[Application],
    run: &Run,
    secrecy: &[OnceCell<Secrecy>],
    secrets: Option<&RunSecrets<'_>>,
    results: &mut Vec<FunctionResult>,
) {
    let number = run.patch_numbers[applications[0].patch];
    let described = applications.iter().map(|application| {
        let outcome = &run.outcomes[application.resource];
        let secrecy = || *secrecy[application.resource].get_or_init(|| Secrecy::of(outcome.before.root.view()));
        let copies = secrets.and_then(|secrets| secrets.in_receiver(application.resource));
        let changes = describe(application, |path| match &copies {
            Some(places) => Cow::Owned(places.visible_path(path)),
            None => visible_path(path, secrecy),
        });
        let renamed = outcome.after.as_ref().filter(|_| !copies.is_some_and(|places| places.hides_identity()));
        (changes, renamed.unwrap_or(&outcome.before))
    });
    for (changes, resources) in grouped(described.filter(|(changes, _)| !changes.is_empty())) {
        let mut text = format!("patch {number} {changes}");
        let info = |text: &str| FunctionResult::new(Severity::Info, printable(text));
        if resources.len() <= MAX_SEPARATE_RESULTS {
            results.extend(resources.into_iter().map(|resource| info(&text).about(resource)));
        } else {
            _ = write!(text, ", in {} resources", resources.len());
            for (index, resource) in resources.iter().enumerate() {
                _ = write!(text, "{} {}", if index == 0 { ':' } else { ',' }, resource.id());
            }
            results.push(info(&text));
        }
    }
}

/// As `changed /spec/replicas, added /spec/paused`; empty if there is nothing to tell.
fn describe(application: &Application, visible: impl Fn(&Path) -> Cow<'_, Path>) -> String {
    if application.verdict == Verdict::Deleted {
        return "deleted the resource".to_owned();
    }
    let mut text = String::new();
    let mut add = |verb: &str, path: &Path, rest: &str| {
        let separator = if text.is_empty() { "" } else { ", " };
        _ = write!(text, "{separator}{verb} {}{path}{rest}", if path.is_root() { "the resource" } else { "" });
    };
    for list in application.lists.iter().filter(|list| matches!(list.basis, ListBasis::Key(_, KeySource::Shape))) {
        add("merged", &visible(&list.path), " by its Kubernetes shape");
    }
    let mut last_reordered = None;
    for change in &application.changes {
        let path = visible(&change.path);
        match change.kind {
            _ if path.depth() < change.path.depth() => add("changed", &path, ""),
            ChangeKind::Insert { .. } => add("added", &path, ""),
            ChangeKind::Remove { .. } => add("removed", &path, ""),
            ChangeKind::Replace { .. } => add("changed", &path, ""),
            ChangeKind::Move { .. } => {
                let list = path.prefix(path.depth() - 1);
                if last_reordered.as_ref() != Some(&list) {
                    add("reordered", last_reordered.insert(list), "");
                }
            }
        }
    }
    text
}
