//! Applies a derived config as it is printed, adds what an invalid result needs, and reports any other difference.

use foldhash::HashMap;
use krm_fn::yaml::{Node, NodeRef};
use krm_fn::{Host, Resource};

use super::targets::TargetNamer;
use super::{Derived, invalid};
use crate::config::{API_VERSION, Plan};
use crate::edit::own_data;
use crate::engine::{self, Run};
use crate::path::{Path, Step};
use crate::problem::{DeriveFault, Problem, Secrecy};

pub(super) struct Check<'c> {
    pub name: &'c str,
    pub entries: Vec<Node>,
    pub namer: TargetNamer<'c>,
    pub old: &'c [Resource],
    /// What each old resource is to become.
    pub wanted: Vec<Option<&'c Resource>>,
}

impl Check<'_> {
    pub fn finish(mut self) -> Result<Derived, Vec<Problem>> {
        let mut warnings = Vec::new();
        let mut run = self.run();
        while self.allow_invalid(&run, &mut warnings) {
            run = self.run();
        }
        if !run.has_failed() && self.unquote(&run, &mut warnings) {
            run = self.run();
        }
        // The user wrote manifests and no patch, so there is none to quote.
        let unlocated =
            |problem| Problem { origin: None, at: None, suggestions: Vec::new(), correction: None, ..problem };
        let mut problems: Vec<_> = warnings.into_iter().chain(run.problems.iter().cloned()).map(unlocated).collect();
        problems.extend(self.differences(&run));
        problems.sort_by_key(|problem| !problem.is_error());
        match problems.iter().any(Problem::is_error) {
            true => Err(problems),
            false => Ok(Derived { config: self.text(), warnings: problems }),
        }
    }

    fn text(&self) -> String {
        let mut config = Node::from_iter([("apiVersion", API_VERSION), ("kind", "Patches")]);
        config.set_path(&["metadata", "name"], self.name);
        config.set_path(&["spec", "patches"], Node::list_of(self.entries.iter().cloned()));
        config.view().to_yaml()
    }

    fn run(&self) -> Run {
        engine::run(&Plan::parse("the derived config", &self.text()), self.old.to_vec(), Host::Other)
    }

    /// Sets `allowInvalid` on each entry that is refused for its result. Returns whether there was one.
    fn allow_invalid(&mut self, run: &Run, warnings: &mut Vec<Problem>) -> bool {
        let lacks_option = |&index: &usize| {
            self.entries.get(index).is_some_and(|entry| entry.view().get_path(&["options", invalid::OPTION]).is_none())
        };
        let refused = run.problems.iter().filter_map(|it| Some((invalid::entry_of(it).filter(lacks_option)?, it)));
        let refused: Vec<_> = refused.collect();
        for &(index, problem) in &refused {
            self.entries[index].set_path(&["options", invalid::OPTION], true);
            warnings.push(problem.clone().only_warning());
        }
        !refused.is_empty()
    }

    /// Adds an entry for each resource in which a patch has quoted a number or boolean. Returns whether there was one.
    fn unquote(&mut self, run: &Run, warnings: &mut Vec<Problem>) -> bool {
        let known = self.entries.len();
        for (index, (outcome, &wanted)) in run.outcomes.iter().zip(&self.wanted).enumerate() {
            let Some((got, wanted)) = outcome.after.as_ref().zip(wanted) else { continue };
            let paths = invalid::quoted_paths(got, wanted);
            if let Some(first) = paths.first() {
                let patch = invalid::unquoting_patch(&paths, got, wanted);
                self.entries.push(invalid::with_exact_types(self.namer.target_of(index).into_entry(&patch)));
                warnings.push(in_resource(DeriveFault::UnquotedValue, wanted).in_field(first.clone()));
            }
        }
        self.entries.len() > known
    }

    /// A problem for each resource that does not end as it should, unless an error of the run explains that.
    fn differences(&self, run: &Run) -> Vec<Problem> {
        let mut copies: HashMap<_, usize> = HashMap::default();
        self.old.iter().for_each(|resource| *copies.entry(target_of(resource)).or_default() += 1);
        let mut problems = Vec::new();
        for (outcome, &wanted) in run.outcomes.iter().zip(&self.wanted) {
            let got = outcome.after.as_ref().map(own_data);
            if got.as_ref().map(|got| &got.root) == wanted.map(|wanted| &wanted.root) {
                continue;
            }
            match copies.get_mut(&target_of(&outcome.before)) {
                Some(0) => {}
                Some(count @ 2..) => {
                    *count = 0;
                    problems.push(DeriveFault::SharedIdentity { id: outcome.before.id() }.into());
                }
                _ if run.has_failed() => {}
                _ => {
                    let mut path = Path::default();
                    got.iter().zip(wanted).for_each(|(a, b)| go_to_difference(a.root.view(), b.root.view(), &mut path));
                    problems
                        .push(in_resource(DeriveFault::NotDerivable, wanted.unwrap_or(&outcome.before)).in_field(path));
                }
            }
        }
        problems
    }
}

/// All that a target can say of a resource's identity.
fn target_of(resource: &Resource) -> (krm_fn::ApiVersion<'_>, &str, &str, &str) {
    (resource.api_version(), resource.kind(), resource.effective_namespace(), resource.name())
}

fn in_resource(fault: DeriveFault, resource: &Resource) -> Problem {
    Problem { resources: vec![resource.clone()], secrecy: Secrecy::of(resource.root.view()), ..fault.into() }
}

/// Extends `path` to the first value that differs.
fn go_to_difference(got: NodeRef<'_>, wanted: NodeRef<'_>, path: &mut Path) {
    let mut keys = wanted.fields().chain(got.fields()).map(|(key, _)| key).filter(|_| got.kind() == wanted.kind());
    if let Some(key) = keys.find(|key| got.get(key) != wanted.get(key)) {
        path.push(Step::Key(key));
        got.get(key).zip(wanted.get(key)).into_iter().for_each(|(got, wanted)| go_to_difference(got, wanted, path));
    } else if let Some((index, (got, wanted))) = got.items().zip(wanted.items()).enumerate().find(|(_, (a, b))| a != b)
    {
        path.push(Step::Item { index, label: None });
        go_to_difference(got, wanted, path);
    }
}
