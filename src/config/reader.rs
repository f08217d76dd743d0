//! Reads one config into a plan, and collects every problem.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use krm_fn::yaml::{Kind, Node, NodeRef, UnknownField};
use krm_fn::{Host, Resource};
use serde::Deserialize;

use super::files::Files;
use super::kinds;
use super::plan::Plan;
use crate::nearest::{near_miss, nearest};
use crate::problem::{ConfigFault, Fault, Lines, Origin, PatchFault, PatchName, Problem};
use crate::redact::Guesser;
use crate::target::Pattern;

pub(super) struct Reader<'r> {
    pub plan: &'r mut Plan,
    pub config: &'r Resource,
    pub name: Arc<str>,
    /// The config's file, unless another tool has reformatted the config so that line numbers differ.
    file: Option<&'r str>,
    pub files: &'r Files<'r>,
    pub host: Host,
    /// The part that is being read: the config, or one of its entries.
    pub origin: Arc<Origin>,
    /// How many patches of this file have been read, for numbering them.
    pub patches_before: usize,
    pub default_options: Node,
    pub params: Node,
    pub shared_merge_keys: Range<usize>,
    pub guesser: Guesser,
    /// Compiled once each, by their text.
    pub regexes: HashMap<String, Pattern>,
    errors: usize,
}

impl<'r> Reader<'r> {
    pub fn new(
        plan: &'r mut Plan,
        config: &'r Resource,
        name: String,
        file: Option<&'r str>,
        files: &'r Files<'r>,
        host: Host,
    ) -> Self {
        // kustomize passes a legacy plugin a reformatted temporary copy of the config.
        let file = file.filter(|_| host != Host::Kustomize);
        let name: Arc<str> = if host == Host::Kustomize { config.id().to_string() } else { name }.into();
        let guesser = Guesser::default();
        let origin = Origin {
            config: name.clone(),
            patch: None,
            lines: lines_of(file),
            root: config.root.clone(),
            secrecy: guesser.of_part(config.root.view()),
        };
        let (origin, default_options) = (Arc::new(origin), Node::map());
        Self {
            plan,
            config,
            name,
            file,
            files,
            host,
            origin,
            patches_before: 0,
            default_options,
            params: Node::map(),
            shared_merge_keys: 0..0,
            guesser,
            regexes: HashMap::default(),
            errors: 0,
        }
    }

    pub fn read(&mut self) {
        self.plan.configs.push(self.config.id());
        kinds::read(self);
    }

    /// An origin for a part of the config that belongs to a patch.
    pub fn origin_of(&self, patch: &PatchName, part: NodeRef<'_>) -> Origin {
        Origin {
            config: self.name.clone(),
            patch: Some(patch.number),
            lines: lines_of(self.file),
            root: part.to_node(),
            secrecy: self.guesser.of_part(part),
        }
    }

    pub fn report(&mut self, problem: Problem) {
        self.errors += usize::from(problem.is_error());
        self.plan.problems.push(if problem.origin.is_some() { problem } else { problem.within(&self.origin) });
    }

    /// Reports a fault at the key of `node`.
    pub fn fail(&mut self, fault: impl Into<Fault>, node: NodeRef<'_>) {
        self.report(Problem::new(fault).at_key_of(node));
    }

    /// The result of `work`, if it found no error.
    pub fn checked<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let errors = self.errors;
        Some(work(self)).filter(|_| self.errors == errors)
    }

    pub fn value<'n, T: Deserialize<'n>>(&mut self, node: NodeRef<'n>) -> Option<T> {
        let (result, unknown) = node.deserialize_checked();
        if let Some(key) = node.repeated_key() {
            self.report(Problem::new(PatchFault::RepeatedKey { key: key.text().to_owned() }).at(key));
        }
        for UnknownField { key, expected } in &unknown {
            self.unknown_field(key.view(), expected);
        }
        // A missing field beside an unknown one is probably a typo, which is already reported.
        let error =
            result.as_ref().err().filter(|error| unknown.is_empty() || !error.message.starts_with("missing field"));
        if let Some(error) = error {
            let fault =
                ConfigFault::BadField { field: error.field.clone().unwrap_or_default(), cause: error.message.clone() };
            self.fail(fault, error.node.as_ref().map_or(node, Node::view));
        }
        result.ok()
    }

    pub fn unknown_field(&mut self, key: NodeRef<'_>, known: &'static [&'static str]) {
        let name = key.text().to_owned();
        let nearest = near_miss(&name, known.iter().copied()).or_else(|| nearest(&name, known.iter().copied()));
        self.report(Problem::new(ConfigFault::UnknownField { name, nearest, known }).at(key));
    }

    /// The items of a field that may be missing or null.
    pub fn list<'n>(&mut self, parent: NodeRef<'n>, field: &str) -> Vec<NodeRef<'n>> {
        let Some(list) = stated(parent, field) else { return Vec::new() };
        if !list.is_list() {
            self.fail(
                ConfigFault::BadField {
                    field: field.to_owned(),
                    cause: format!("expected {}, found {}", Kind::List, list.kind()),
                },
                list,
            );
        }
        list.items().collect()
    }

    /// Reports a value that is null or only white space, and returns whether it is.
    pub fn refuse_blank(&mut self, value: NodeRef<'_>, field: &str) -> bool {
        let is_blank = value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        if is_blank {
            self.fail(ConfigFault::BlankField { field: field.to_owned() }, value);
        }
        is_blank
    }

    /// Reports two fields that do not go together, and returns whether both are there.
    pub fn are_both_stated(&mut self, parent: NodeRef<'_>, first: &'static str, second: &'static str) -> bool {
        let both = stated(parent, first).and(stated(parent, second));
        both.inspect(|&node| self.fail(ConfigFault::Exclusive { first, second }, node)).is_some()
    }
}

/// A field that is present and not null.
pub(super) fn stated<'n>(parent: NodeRef<'n>, field: &str) -> Option<NodeRef<'n>> {
    parent.get(field).filter(|value| !value.is_null())
}

fn lines_of(file: Option<&str>) -> Lines {
    file.map_or(Lines::Relative, |file| Lines::InFile { file: file.to_owned(), offset: 0 })
}
