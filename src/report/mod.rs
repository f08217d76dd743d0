//! Renders a run: as messages for a person, and as `results` for an orchestrator.

pub mod diff;
pub mod explain;

mod colours;
mod correction;
mod excerpt;
mod message;
mod results;
mod shown;
mod words;

pub use colours::Colours;
pub use message::message;
pub use results::results;
pub(crate) use shown::hidden_values;

use crate::problem::quote;
pub use crate::problem::quote::printable;
use crate::redact::Redactor;
