//! Renders a run: as messages for a person, and as `results` for an orchestrator. Secrets are masked here.

pub mod diff;
pub mod explain;

mod colours;
mod correction;
mod excerpt;
mod message;
mod quote;
mod results;
mod shown;
mod spans;
mod veil;
mod words;

pub use colours::Colours;
pub use message::message;
pub use quote::printable;
pub use results::results;
pub(crate) use shown::hidden_values;
use veil::Redactor;
