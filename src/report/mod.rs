//! Renders a run: as messages for a person, and as `results` for an orchestrator.

pub mod diff;

mod colours;
mod correction;
mod excerpt;
pub(crate) mod lines;
mod message;
mod results;
mod words;

pub use colours::Colours;
pub(crate) use message::location;
pub use message::message;
pub use results::results;
pub(crate) use words::differing;

pub use crate::problem::quote::printable;
use crate::redact::Redactor;
