//! Renders a run: as messages for a person, and as `results` for an orchestrator.

#[doc(hidden)]
pub mod diff;

mod colours;
mod correction;
mod excerpt;
pub(crate) mod lines;
mod message;
mod results;
mod words;

pub use colours::Colours;
pub use message::message;
pub(crate) use message::{location, resources_and_field, summary_and_fix};
pub use results::results;
pub(crate) use words::{differing, note, skip_reason};

pub(crate) use crate::problem::quote::printable;
use crate::redact::Redactor;
