//! Which resources a patch is for: targets, headers, earlier names, and an index that finds them without a scan.

mod candidates;
pub(crate) mod go_regex;
mod header;
mod index;
mod labels;
mod pattern;
mod pod_template;
mod postings;
mod selector;
mod subject;

pub use header::Header;
pub(crate) use index::Index;
pub(crate) use labels::LabelSelector;
pub(crate) use pattern::Pattern;
pub(crate) use pod_template::pod_template_path;
pub use selector::Target;
pub(crate) use subject::OwnedId;
pub use subject::{Role, Subject};
