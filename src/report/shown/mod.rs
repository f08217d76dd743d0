//! The values of resources as `diff` and `explain` show them: line by line or as JSON, and without a Secret's values.

mod cover;
mod hidden;
mod json;
mod lines;
mod secrets;
mod veiled;

pub(crate) use hidden::hidden_values;
pub(super) use lines::{Line, Strings};
pub(super) use secrets::Secrets;
pub(super) use veiled::Shown;
