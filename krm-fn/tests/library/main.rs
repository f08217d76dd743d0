//! Tests of the public API, one file a topic.

// Helpers fail as tests do.
#![allow(clippy::unwrap_used, clippy::panic)]

mod anchors;
mod block;
mod comments;
mod deserialize;
mod dialect;
mod documents;
mod flow;
mod limits;
mod long_lists;
mod properties;
mod random;
mod resource_lists;
mod resources;
mod runner;
mod scalars;
mod serialize;
mod support;
mod syntax_errors;
mod values;
