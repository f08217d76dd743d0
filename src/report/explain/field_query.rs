//! The field that `--field` names.

use std::str::FromStr;

use crate::patch::{ListStep, Pointer, Syntax};
use crate::report::Redactor;
use crate::report::{printable, words};

/// A pointer, as in a JSON patch.
#[derive(Clone, Debug)]
pub struct FieldQuery {
    /// Unescaped.
    pub(super) steps: Vec<String>,
}

impl FromStr for FieldQuery {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Pointer::parse(text, Syntax::WithSelectors) {
            Ok(pointer) => Ok(Self { steps: pointer.steps.into() }),
            Err(error) => {
                let problem = crate::problem::Problem::new(crate::problem::PatchFault::BadPointer(error));
                let words = words::of(&problem, Redactor::for_problem(&problem));
                Err(printable(&format!("{}; {}", words.summary, words.fix)).into_owned())
            }
        }
    }
}

impl FieldQuery {
    /// The same field in every item of the lists on its way.
    pub(super) fn in_every_item(&self) -> Self {
        let widened = |step: &String| if ListStep::of(step).is_some() { "*".to_owned() } else { step.clone() };
        Self { steps: self.steps.iter().map(widened).collect() }
    }
}
