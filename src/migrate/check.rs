//! Builds a kustomization as it is today and as drafted, side by side, and pins the draft where the two differ.

use std::path::PathBuf;

use krm_fn::Resource;
use krm_fn::yaml::Node;

use super::compare::mismatches;
use super::draft::{Config, Draft};
use super::pin::{Call, Pinning};
use super::workspace::Workspace;
use super::{Refusal, exporting, findings};
use crate::kustomize::{Build, Kustomization, Phase, edited, recorder, recordings};
use crate::problem::{MigrationFault, Problem};

/// With `buildMetadata`, kustomize lists here the transformers that ran, which a migration is meant to change.
const TRANSFORMATIONS: &str = "alpha.config.kubernetes.io/transformations";

pub(super) struct Check<'c> {
    pub kustomization: &'c Kustomization,
    /// The kustomizations to build.
    pub tops: &'c [Kustomization],
    pub workspace: &'c mut Workspace,
    /// What each top builds to today, once that is known.
    pub expected: Vec<Vec<Resource>>,
}

/// What there is to say of a draft that builds the same.
pub(super) struct Passed {
    pub findings: Vec<Problem>,
    pub build_warnings: Vec<String>,
}

impl<'c> Check<'c> {
    pub fn new(kustomization: &'c Kustomization, tops: &'c [Kustomization], workspace: &'c mut Workspace) -> Self {
        Self { kustomization, tops, workspace, expected: Vec::new() }
    }

    /// Most drafts pass as they are, at the cost of one build beside today's.
    pub fn pin_and_compare(&mut self, draft: &mut Draft) -> Result<Passed, Refusal> {
        self.workspace.write(draft)?;
        let mut result = self.compare();
        let mut pins = Vec::new();
        if result.is_err() && !self.expected.is_empty() {
            for config in &draft.configs.clone() {
                let calls = self.calls(draft, config)?;
                let (kustomization, scratch) = (self.kustomization, &mut self.workspace.drafted);
                pins.extend(Pinning { kustomization, config, calls: &calls, draft, scratch }.run()?);
            }
        }
        if !pins.is_empty() {
            self.workspace.write(draft)?;
            result = self.compare();
        }
        Ok(Passed { findings: pins, build_warnings: result? })
    }

    /// Replaces the function of a draft that has passed by its export, which must build the same too.
    pub fn export_and_compare(&mut self, draft: &mut Draft, passed: Passed) -> Result<Passed, Refusal> {
        exporting::export_into(draft, self.kustomization, self.workspace)?;
        self.workspace.write(draft)?;
        Ok(Passed { build_warnings: self.compare()?, ..passed })
    }

    /// Builds the drafted copy as it stands, and compares that with today's build. Returns what it prints on stderr.
    pub fn compare(&mut self) -> Result<Vec<String>, Refusal> {
        let (mut differences, mut warnings, mut has_same_order) = (Vec::new(), Vec::new(), true);
        for (build, expected) in self.build_all()?.iter().zip(&self.expected) {
            let resources = build.resources.as_ref().ok_or(MigrationFault::NewBuildFails { said: build.cause() })?;
            differences.extend(mismatches(&comparable(resources), expected));
            has_same_order &= resources.iter().map(Resource::id).eq(expected.iter().map(Resource::id));
            warnings.extend(build.warnings().map(str::to_owned));
        }
        if !differences.is_empty() {
            let problems = findings::of_mismatches(differences.iter(), MigrationFault::BuildWouldDiffer);
            return Err(Refusal(problems.into_iter().map(|(problem, _)| problem).collect()));
        }
        if has_same_order { Ok(warnings) } else { Err(MigrationFault::ResourceOrderWouldDiffer.into()) }
    }

    /// The builds of the draft. The first time, today's run beside them.
    fn build_all(&mut self) -> Result<Vec<Build>, Refusal> {
        let (mut expected, mut builds) = (Vec::new(), Vec::new());
        for top in self.tops {
            let drafted = self.workspace.kustomize.start(&self.workspace.drafted, &top.folder)?;
            if self.expected.is_empty() {
                let today = self
                    .workspace
                    .kustomize
                    .start(&self.workspace.today, &top.folder)?
                    .finish(&self.workspace.today)?;
                let fails = || {
                    let command =
                        format!("kustomize build {} {}", self.workspace.kustomize.flags.join(" "), top.name());
                    match today.absolute_file() {
                        Some(file) => MigrationFault::AbsolutePath { file: file.to_owned() },
                        None => MigrationFault::BuildFails { command, said: today.cause() },
                    }
                };
                expected.push(comparable(today.resources.as_ref().ok_or_else(fails)?));
            }
            builds.push(drafted.finish(&self.workspace.drafted)?);
        }
        self.expected.extend(expected);
        Ok(builds)
    }

    /// Records what a config gets, and what kustomize's own patches make of that. Only a function sees either.
    fn calls(&mut self, draft: &Draft, config: &Config) -> Result<Vec<Call>, Refusal> {
        self.workspace.write(draft)?;
        let mut calls = Vec::new();
        for top in self.tops {
            let folders: [PathBuf; 2] = [self.workspace.drafted.new_folder()?, self.workspace.today.new_folder()?];
            self.workspace.drafted.write(&config.file, &recorder(&folders[0]))?;
            let cut_short = edited(&self.kustomization.text, |root| {
                let later = Phase::ALL.into_iter().filter(|&phase| !config.part.is_preceded_by(phase));
                later.flat_map(Phase::fields).for_each(|field| _ = root.remove(field));
                root.set("transformers", Node::list_of([recorder(&folders[1])]));
            });
            self.workspace.today.write(&self.kustomization.file(), &cut_short)?;
            let start = |scratch| self.workspace.kustomize.start(scratch, &top.folder);
            // What follows a recorder may well fail, since it misses the patches or the later phases.
            for running in &mut [start(&self.workspace.drafted)?, start(&self.workspace.today)?] {
                running.wait()?;
            }
            let recorded = recordings(&folders[0])?.into_iter().zip(recordings(&folders[1])?);
            calls.extend(recorded.map(|(input, today)| Call::new(input, &today)));
        }
        self.workspace.today.write(&self.kustomization.file(), &self.kustomization.text)?;
        Ok(calls)
    }
}

fn comparable(resources: &[Resource]) -> Vec<Resource> {
    let mut resources = resources.to_vec();
    for resource in resources.iter_mut().filter(|resource| resource.annotation(TRANSFORMATIONS).is_some()) {
        resource.remove_annotation(TRANSFORMATIONS);
        if resource.root.view().get_path(&["metadata", "annotations"]).is_some_and(|left| left.is_empty()) {
            resource.root.edit("metadata", |metadata| metadata.remove("annotations"));
        }
    }
    resources
}
