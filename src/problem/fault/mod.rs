//! Every kind of error and warning, with its stable code. `docs/errors.md` has an entry for each code.

#![allow(missing_docs, reason = "each variant is explained by its words in `report` and its entry in the manual")]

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

use krm_fn::Severity;

pub use self::check::{CheckFault, Need, Note, SkipReason};
pub use self::config::ConfigFault;
pub use self::derive::DeriveFault;
pub use self::document::{DocumentError, Unwritable};
pub use self::export::{ExportFault, Unsupported};
pub use self::expression::ExpressionFault;
pub use self::input::InputFault;
pub use self::json::{JsonFault, Remedy};
pub use self::kustomize::KustomizeFault;
pub use self::merge::{Keep, MergeFault};
pub use self::migration::{BuildDifference, MigrationFault, Pin};
pub use self::patch::{DirectiveFault, OperationFault, PatchFault};
pub use self::run::RunFault;
pub use self::target::{Difference, TargetFault};
pub use self::validity::{Basis, Fix, Misspelling, Reason, Rejection, ValidityFault};
pub use self::value::ValueFault;

/// A fault's code, and whether it fails the run.
type Class = (&'static str, Severity);

macro_rules! topics {
    ($($topic:ident($fault:ident),)*) => {
        /// Values stand in a fault only as nodes, so that the one renderer can mask them.
        #[derive(Clone, Debug)]
        pub enum Fault {
            $($topic($fault),)*
        }

        impl Fault {
            fn class(&self) -> Class {
                match self {
                    $(Self::$topic(fault) => fault.class(),)*
                }
            }
        }

        $(impl From<$fault> for Fault {
            fn from(fault: $fault) -> Self {
                Self::$topic(fault)
            }
        })*
    };
}

topics! {
    Input(InputFault),
    Config(ConfigFault),
    Derive(DeriveFault),
    Patch(PatchFault),
    Target(TargetFault),
    Merge(MergeFault),
    Json(JsonFault),
    Value(ValueFault),
    Expression(ExpressionFault),
    Validity(ValidityFault),
    Run(RunFault),
    Check(CheckFault),
    Kustomize(KustomizeFault),
    Export(ExportFault),
    Migration(MigrationFault),
}

impl Fault {
    /// The name under which the manual explains this fault. It never changes.
    pub fn code(&self) -> &'static str {
        self.class().0
    }

    pub(super) fn severity(&self) -> Severity {
        self.class().1
    }
}

impl From<Box<Fault>> for Fault {
    fn from(fault: Box<Fault>) -> Self {
        *fault
    }
}

/// The first few of a number of items or keys.
#[derive(Clone, Debug, Default)]
pub struct TruncatedList {
    pub first: Vec<String>,
    pub count: usize,
}

impl TruncatedList {
    const SHOWN: usize = 8;

    pub(crate) fn add(&mut self, name: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= Self::SHOWN {
            self.first.push(name());
        }
    }

    /// `count` things, of which `names` is read only as far as is shown.
    pub(crate) fn first_of(count: usize, names: impl Iterator<Item = String>) -> Self {
        Self { first: names.take(Self::SHOWN).collect(), count }
    }
}

impl FromIterator<String> for TruncatedList {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Self {
        let mut named = Self::default();
        names.into_iter().for_each(|name| named.add(|| name));
        named
    }
}
