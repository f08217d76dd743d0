//! The words for each fault: what is wrong, and what to do about it.

/// [`Words`] from two format strings.
macro_rules! say {
    ($summary:literal, $fix:literal $(,)?) => {
        Words { summary: format!($summary), fix: format!($fix) }
    };
}

mod check;
mod config;
mod derive;
mod document;
mod export;
mod expression;
mod input;
mod json;
mod kustomize;
mod merge;
mod migration;
mod patch;
mod run;
mod target;
mod validity;
mod value;

pub(crate) use self::check::{note, skip_reason};
pub(crate) use self::target::differing;
use super::Redactor;
use crate::problem::{Fault, Problem, Secrecy};

pub(super) struct Words {
    pub summary: String,
    pub fix: String,
}

pub(super) fn of(problem: &Problem, redactor: Redactor) -> Words {
    match &problem.fault {
        Fault::Input(fault) => input::of(fault),
        Fault::Config(fault) => config::of(fault, redactor),
        Fault::Derive(fault) => derive::of(fault),
        Fault::Patch(fault) => patch::of(fault, redactor),
        Fault::Target(_) if problem.secrecy == Secrecy::Copied => say!(
            "the details are not shown, since a patch has copied a Secret's value into a resource's name",
            "look up this code in the manual, or run without that patch to see them"
        ),
        Fault::Target(fault) => target::of(fault),
        Fault::Merge(fault) => merge::of(fault, redactor),
        Fault::Json(fault) => json::of(fault, redactor),
        Fault::Value(fault) => value::of(fault, redactor),
        Fault::Validity(fault) => validity::of(fault, redactor),
        Fault::Expression(fault) => expression::of(fault, redactor),
        Fault::Run(fault) => run::of(fault, problem, redactor),
        Fault::Check(fault) => check::of(fault, problem, redactor),
        Fault::Kustomize(fault) => kustomize::of(fault),
        Fault::Export(fault) => export::of(fault),
        Fault::Migration(fault) => migration::of(fault, problem, redactor),
    }
}
