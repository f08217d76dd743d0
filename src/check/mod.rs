//! Says what the patches of a repository really do under stock kustomize.
//!
//! The real kustomize builds the resources that each patch meets, and applies the patch to them. Our engine says what the
//! patch means. A finding is where the two part ways, or where both show a fault. Nothing is written to the repository.

mod advice;
mod allow;
mod baseline;
mod caveat;
mod compare;
mod delivery;
mod entry;
mod findings;
mod forecast;
mod input;
mod intent;
mod judge;
mod losses;
mod output;
mod preview;
mod repository;
mod result;
mod stage;
mod trial;
mod validity;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

pub use self::baseline::Baseline;
pub use self::output::Format;
pub use self::preview::{Preview, differences, preview};
use self::repository::{Repository, Scope, relative};
use self::stage::{Stage, StageFinder};
use crate::kustomize::{Kustomization, Snapshots, Unbuilt};
use crate::problem::{CheckFault, Fault, Need, Note, Problem, SkipReason};
use crate::report;

type Result<T> = std::result::Result<T, Box<Fault>>;

/// What to check.
#[derive(Clone, Debug)]
pub struct Request {
    /// The folder to search for kustomizations.
    pub folder: PathBuf,
    /// What kustomize may do. A build that needs anything else is skipped.
    pub allowed: BTreeSet<Need>,
    /// Counts the builds.
    pub progress: ProgressBar,
}

/// What a check has found.
#[derive(Debug, Default)]
pub struct Report {
    /// How many kustomizations, Flux Kustomizations and Applications had their patches tried.
    pub checked: usize,
    /// In the order of their paths.
    pub skipped: Vec<Skipped>,
    /// In the order of their files and lines.
    pub findings: Vec<Finding>,
    /// How many more findings a comment or a baseline accepts.
    pub accepted: usize,
}

/// Something that was not checked, or not to its end.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Skipped {
    /// Its folder or file, relative to the checked folder.
    pub path: String,
    /// The kind and name, if it is an object in that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// Why.
    pub reason: String,
}

/// One cause of trouble.
#[derive(Debug)]
pub struct Finding {
    problem: Problem,
    /// Relative to the checked folder.
    file: String,
    /// Relative to the top of the git work tree, where code hosts expect paths to start.
    file_in_repository: String,
    line: usize,
    /// The builds that have it.
    builds: Vec<String>,
    /// Entries of `patches` that do what this one means.
    advice: Option<String>,
    notes: Vec<Note>,
    /// What kustomize drops, in all builds. It has no value of a Secret.
    lost: BTreeSet<String>,
    /// What tells it from the other findings of its code in its file.
    subject: String,
}

impl Report {
    /// Fails if nothing in `folder` was checked, so that a wrong folder does not pass for a sound one.
    pub fn require_checked(&self, folder: &Path) -> Result<()> {
        let fault = CheckFault::NothingChecked { folder: folder.display().to_string() };
        if self.checked == 0 { Err(Box::new(fault.into())) } else { Ok(()) }
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

impl Finding {
    /// Whether it fails the check.
    pub fn is_error(&self) -> bool {
        self.problem.is_error()
    }

    fn code(&self) -> &'static str {
        self.problem.fault.code()
    }

    /// What is wrong, and in which resources and field.
    fn message(&self) -> String {
        let summary = report::summary_and_fix(&self.problem).0;
        match report::resources_and_field(&self.problem) {
            Some(subject) => format!("{summary} ({subject})"),
            None => summary,
        }
    }

    fn fix(&self) -> String {
        let fix = report::summary_and_fix(&self.problem).1;
        self.notes.iter().fold(fix, |fix, note| format!("{fix}. Note: {}", report::note(note)))
    }
}

/// Checks every kustomization in a folder with the `kustomize` or `kubectl` on `PATH`.
pub fn check(request: &Request) -> Result<Report> {
    let repository = Repository::read(&request.folder, Scope::All)?;
    if repository.builds.is_empty() {
        return Ok(Report { skipped: skipped(&repository, BTreeMap::new()), ..Report::default() });
    }
    let mut snapshots = Snapshots::new(&repository.graph, request.allowed.clone(), request.progress.clone())?;
    report_on(&repository, &mut snapshots)
}

/// Whether a file has one of the names under which kustomize looks for a kustomization.
pub fn is_kustomization_file(file: &Path) -> bool {
    crate::config::KUSTOMIZATION_FILES.iter().any(|name| file.ends_with(name))
}

fn report_on(repository: &Repository, snapshots: &mut Snapshots<'_>) -> Result<Report> {
    let mut finder = StageFinder::new(&repository.graph);
    let stages: Vec<Stage> =
        repository.builds.iter().enumerate().flat_map(|(index, it)| finder.stages(index, it)).collect();
    let inputs = input::of_stages(&stages, &repository.graph, snapshots)?;
    let ready: Vec<_> =
        stages.iter().zip(&inputs).filter_map(|(stage, input)| Some((stage, input.clone().ok()?))).collect();
    let (trials, in_trials) = trial::of_stages(&ready, &repository.graph, snapshots)?;

    // The first obstacle in a build explains the later ones. A patch that fails is a finding, and no obstacle.
    let in_inputs = stages.iter().zip(&inputs).filter_map(|(stage, input)| Some((stage.build, input.as_ref().err()?)));
    let all = in_inputs.chain(in_trials.iter().map(|(build, unbuilt)| (*build, unbuilt)));
    let mut obstacles = BTreeMap::from_iter(all.rev());
    trials.iter().filter(|trial| trial.after.is_err()).for_each(|trial| _ = obstacles.remove(&trial.build));

    let mut judgements: Vec<_> = trials.par_iter().map(judge::judge).collect();
    validity::drop_mended(&mut judgements, repository, snapshots)?;
    let mut occurrences = findings::occurrences(repository, &stages, &judgements);
    occurrences.extend(wiring::unguarded_functions(repository));
    occurrences.extend(wiring::stale_exports(repository, snapshots)?);
    let (groups, accepted) = findings::by_cause(occurrences);
    let advice = advice::for_groups(&groups, &trials, snapshots)?;
    Ok(Report {
        checked: repository.builds.len() - obstacles.len(),
        findings: groups
            .iter()
            .zip(advice)
            .filter_map(|(group, it)| findings::finding(group, it, repository))
            .collect(),
        skipped: skipped(repository, obstacles),
        accepted,
    })
}

/// What the repository knows to be skipped, and the builds that have met an obstacle.
fn skipped(repository: &Repository, obstacles: BTreeMap<usize, &Unbuilt>) -> Vec<Skipped> {
    let skip = |(index, unbuilt): (usize, &Unbuilt)| {
        let build = &repository.builds[index];
        build.skip(skip_reason(unbuilt, &build.kustomization, repository))
    };
    let met: Vec<_> = obstacles.into_iter().map(skip).collect();
    let prefix = format!("{}/", repository.folder.display());
    let skipped = repository.skipped.iter().chain(&met).map(|skip| Skipped {
        path: relative(&skip.path, &repository.folder),
        object: skip.object.clone(),
        reason: report::skip_reason(&skip.reason).replace(&prefix, ""),
    });
    BTreeSet::from_iter(skipped).into_iter().collect()
}

fn skip_reason(unbuilt: &Unbuilt, kustomization: &Kustomization, repository: &Repository) -> SkipReason {
    let graph = &repository.graph;
    let is_in_cycle = |folder: &PathBuf| graph.get(folder).is_some_and(|it| graph.used_by(it).contains(folder));
    match unbuilt {
        Unbuilt::Failed(said) => match graph.used_by(kustomization).into_iter().filter(is_in_cycle).min() {
            Some(folder) => SkipReason::Cycle { folder: relative(&folder, &repository.folder) },
            None => SkipReason::BuildFails { said: said.clone() },
        },
        Unbuilt::Needs(need, folder) => {
            let other = Some(folder).filter(|folder| folder.is_absolute() && **folder != kustomization.folder);
            SkipReason::Needs { need: *need, folder: other.map(|folder| relative(folder, &repository.folder)) }
        }
    }
}
