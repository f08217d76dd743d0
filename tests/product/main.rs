//! Tests that drive the real program. Those that need other programs are `#[ignore]`d: `cargo test -- --ignored`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod check;
mod copied_secrets;
mod derive;
mod diff;
mod differences;
mod docs;
mod examples;
mod explain;
mod export;
mod judges;
mod limits;
mod messages;
mod migrate;
mod pages;
mod pipelines;
mod plain_files;
mod previews;
#[allow(dead_code, reason = "shared with the rule tests, which use the rest")]
#[path = "../rules/case.rs"]
mod rules;
mod sandbox;
mod saved_files;
mod secret_typos;
mod support;
