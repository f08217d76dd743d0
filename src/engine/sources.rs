//! Finds the resource that each `source` of a `copy` names.

use super::pass::Pass;
use crate::config::Document;
use crate::patch::Source;
use crate::problem::{Problem, TargetFault};

impl Pass<'_> {
    /// Each source as the patches so far have left it. `None`, with a problem, unless each fits exactly one resource.
    pub(super) fn find_sources(&mut self, documents: &[Document]) -> Option<Vec<Source>> {
        let mut sources = Some(Vec::new());
        for document in documents {
            for (target, node) in &document.sources {
                let mut matches = self.index.for_target(target, &self.subjects);
                matches.retain(|&resource| target.matches(&self.subjects[resource]));
                if let [resource] = matches[..] {
                    let root = self.subjects[resource].resource.root.clone();
                    sources
                        .iter_mut()
                        .for_each(|found| found.push(Source { written: node.clone(), resource, root: root.clone() }));
                    continue;
                }
                let matches = matches.into_iter().map(|resource| self.subjects[resource].resource.id().to_string());
                let fault = TargetFault::SourceIsNotOne { wanted: target.to_string(), matches: matches.collect() };
                self.problems.add(Problem::new(fault).at_key_of(node.view()).within(&document.origin));
                sources = None;
            }
        }
        sources
    }
}
