//! Turns what the trials have shown into findings: one for each cause, however many builds share it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Resource, Severity};

use super::Finding;
use super::advice::Advice;
use super::allow::Comments;
use super::entry::{Entry, Key};
use super::judge::Judgement;
use super::repository::{Repository, relative};
use super::stage::Stage;
use crate::problem::{CheckFault, Fault, Lines, Note, Origin, Problem};

/// These say that a part of a patch has no use, which is true only if no build has one for it.
const IDLE_CODES: [&str; 6] = [
    "changes-nothing",
    "nothing-to-delete",
    "removes-typo",
    "empty-map-changes-nothing",
    "null-removes-nothing",
    "empty-list-changes-nothing",
];

/// A problem in one build, and where the user finds it.
pub(super) struct Occurrence {
    pub problem: Problem,
    /// The entry that it is about, which may have a comment that accepts it.
    pub entry: Node,
    pub file: PathBuf,
    pub line: usize,
    pub build: Option<usize>,
    /// The index of the trial that has shown it.
    pub trial: Option<usize>,
    pub lost: Vec<String>,
}

/// A file, a line, a byte in the text of the patch, and a code.
type Cause = (PathBuf, usize, usize, &'static str);

impl Occurrence {
    /// A problem in `entry`, which is written in `file`, or in a patch that it names.
    pub fn new(mut problem: Problem, file: &Path, entry: NodeRef<'_>, number: Option<usize>, folder: &Path) -> Self {
        let at = problem.at.as_ref().map(Node::view);
        let own = problem.origin.as_ref().and_then(|origin| match &origin.lines {
            Lines::InFile { file, .. } => Some((Path::new(file).canonicalize().ok()?, origin.line_of(at?)?)),
            _ => None,
        });
        let line_in_entry = entry.get("patch").unwrap_or(entry).span().map_or(1, |span| span.line());
        let (own_file, line) = own.clone().unwrap_or((file.to_owned(), line_in_entry));
        let name = relative(&own_file, folder);
        let origin = problem.origin.as_deref();
        let lines = match origin.map(|origin| &origin.lines) {
            Some(&Lines::InFile { offset, .. }) if own.is_some() => Lines::InFile { file: name, offset },
            Some(Lines::InString { .. }) => Lines::InString { at: Some(format!("{name}:{line}")) },
            _ => Lines::InFile { file: name, offset: 0 },
        };
        let root = origin.map_or_else(|| entry.to_node(), |origin| origin.root.clone());
        let config = relative(file, folder).into();
        problem.origin = Some(Arc::new(Origin { config, patch: number, lines, root, secrecy: problem.secrecy }));
        Self { problem, entry: entry.to_node(), file: own_file, line, build: None, trial: None, lost: Vec::new() }
    }

    fn cause(&self) -> Cause {
        let start = self.problem.at.as_ref().and_then(|at| at.view().span()).map_or(0, |span| span.range().start);
        (self.file.clone(), self.line, start, self.problem.fault.code())
    }

    /// A loss is also accepted under the code with which the function refuses it.
    fn is_allowed(&self, causes: &BTreeSet<(PathBuf, usize, &str)>) -> bool {
        let refusal = match &self.problem.fault {
            Fault::Check(CheckFault::Dropped { cause: Some(cause), .. }) => Some(cause.code()),
            _ => None,
        };
        refusal.into_iter().chain([self.problem.code()]).any(|code| self.has_comment(code, causes))
    }

    fn has_comment(&self, code: &str, causes: &BTreeSet<(PathBuf, usize, &str)>) -> bool {
        let is_for_another =
            |line| line != self.line && causes.contains(&(self.file.clone(), line, self.problem.code()));
        let entry = self.entry.view();
        match self.patch_in_own_file() {
            Some(patch) => {
                Comments::of_document(patch).allow(code, is_for_another)
                    || Comments::of_entry(entry).allow(code, |_| false)
            }
            None => Comments::of_entry(entry).allow(code, is_for_another),
        }
    }

    fn patch_in_own_file(&self) -> Option<NodeRef<'_>> {
        let (entry, patch) = (self.entry.view(), self.problem.origin.as_ref()?.root.view());
        let names_file = entry.as_str().is_some_and(|name| !name.contains('\n'))
            || ["path", "paths"].iter().any(|field| entry.get(field).is_some());
        (names_file && !entry.encloses(patch)).then_some(patch)
    }

    fn misspelt_allow(&self) -> Option<Note> {
        let code = self.problem.code();
        let all = self.patch_in_own_file().map(Comments::of_document).into_iter();
        let written = all.chain([Comments::of_entry(self.entry.view())]).find_map(|it| it.typo_of(code))?;
        Some(Note::MisspeltAllow { written: written.to_owned(), code })
    }

    /// What it is about, in words that stay the same when lines move: the resource that the patch names, and the field.
    fn subject(&self) -> String {
        let header =
            self.problem.origin.as_ref().map(|origin| origin.root.view()).filter(|root| root.get("kind").is_some());
        let named = self.entry.get("target").filter(|target| target.is_map()).or(header);
        let name = named.and_then(|named| named.get("name").or(named.get_path(&["metadata", "name"])));
        let path = crate::redact::Redactor::for_problem(&self.problem).path().to_string();
        let keys =
            path.split('/').map(|step| if step.starts_with('[') || step.parse::<usize>().is_ok() { "*" } else { step });
        let words = [named.and_then(|named| named.get("kind")), name].into_iter().flatten().map(NodeRef::text);
        words.chain([Vec::from_iter(keys).join("/").as_str()]).collect::<Vec<_>>().join(" ").trim().to_owned()
    }
}

/// The occurrences in all trials, without those that another build proves wrong.
pub(super) fn occurrences(repository: &Repository, stages: &[Stage], judgements: &[Judgement<'_>]) -> Vec<Occurrence> {
    // A use that could not be tried counts against every claim that a patch has none.
    let mut uses: HashMap<Key, usize> = HashMap::default();
    let mut matching_uses: HashMap<Key, usize> = HashMap::default();
    for entry in stages.iter().flat_map(|stage| &stage.entries) {
        *uses.entry(entry.key()).or_default() += 1;
        *matching_uses.entry(entry.patch_key()).or_default() += 1;
    }
    let mut all = Vec::new();
    for (index, Judgement { trial, observations, has_matched, .. }) in judgements.iter().enumerate() {
        let entry = &*trial.entry;
        matching_uses.entry(entry.patch_key()).and_modify(|count| *count -= usize::from(!has_matched));
        all.extend(observations.iter().map(|observation| {
            let (problem, number) = (observation.problem.clone(), Some(entry.number));
            let found = Occurrence::new(problem, &entry.file, entry.node.view(), number, &repository.folder);
            Occurrence { build: Some(trial.build), trial: Some(index), lost: observation.lost.clone(), ..found }
        }));
    }
    let mut trials: HashMap<Cause, HashSet<Option<usize>>> = HashMap::default();
    all.iter().for_each(|occurrence| _ = trials.entry(occurrence.cause()).or_default().insert(occurrence.trial));
    all.retain_mut(|occurrence| {
        let Some(trial) = occurrence.trial.map(|index| judgements[index].trial) else { return true };
        let (code, count) = (occurrence.problem.fault.code(), trials[&occurrence.cause()].len());
        let needed = match code {
            _ if trial.after.is_err() => return true,
            "name-matches-nothing" | "kind-typo" | "matches-nothing" => uses[&trial.entry.key()],
            _ if IDLE_CODES.contains(&code) => matching_uses[&trial.entry.patch_key()],
            _ => return true,
        };
        if may_have_other_users(&trial.entry, repository) {
            occurrence.problem.severity = Severity::Warning;
        }
        count >= needed
    });
    all
}

/// Whether the entry is in a Component, and only a part of the repository is being checked.
fn may_have_other_users(entry: &Entry, repository: &Repository) -> bool {
    let is_partial = repository.folder != repository.root || !entry.folder.starts_with(&repository.folder);
    is_partial && repository.graph.get(&entry.folder).is_some_and(|it| it.is_component())
}

/// Groups occurrences by their cause, in the order of files and lines. Also returns how many causes comments accept.
pub(super) fn by_cause(occurrences: Vec<Occurrence>) -> (Vec<Vec<Occurrence>>, usize) {
    let lines: BTreeSet<_> = occurrences.iter().map(|it| (it.file.clone(), it.line, it.problem.fault.code())).collect();
    let mut groups: BTreeMap<Cause, Vec<Occurrence>> = BTreeMap::new();
    for occurrence in occurrences {
        let group = groups.entry(occurrence.cause()).or_default();
        if !occurrence.is_allowed(&lines) {
            group.push(occurrence);
        }
    }
    let (accepted, open): (Vec<_>, Vec<_>) = groups.into_values().partition(Vec::is_empty);
    (open, accepted.len())
}

/// The finding for the occurrences of one cause. Its details are those of the first error.
pub(super) fn finding(group: &[Occurrence], advice: Option<Advice>, repository: &Repository) -> Option<Finding> {
    let first = group.iter().find(|occurrence| occurrence.problem.is_error()).or(group.first())?;
    let mut seen = HashSet::default();
    let resources = [first].into_iter().chain(group).flat_map(|occurrence| &occurrence.problem.resources);
    let resources: Vec<Resource> = resources.filter(|resource| seen.insert(resource.id())).cloned().collect();
    let secrecy = group.iter().map(|occurrence| occurrence.problem.secrecy).max()?;
    let builds = group.iter().filter_map(|occurrence| occurrence.build);
    let builds: BTreeSet<_> = builds.map(|index| repository.name_of(&repository.builds[index])).collect();
    let (advice, note) = match advice {
        Some(Advice::Replacement(entries)) => (Some(entries), None),
        Some(Advice::InWords(note)) => (None, Some(note)),
        None => (None, None),
    };
    Some(Finding {
        problem: Problem { resources, secrecy, ..first.problem.clone() },
        file: relative(&first.file, &repository.folder),
        file_in_repository: relative(&first.file, &repository.root),
        line: first.line,
        builds: builds.into_iter().collect(),
        advice,
        notes: note.into_iter().chain(first.misspelt_allow()).collect(),
        lost: group.iter().flat_map(|occurrence| occurrence.lost.iter().cloned()).collect(),
        subject: first.subject(),
    })
}
