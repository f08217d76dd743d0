//! Random patches, judged by other implementations and by laws. `docs/testing.md` describes the long mode.

mod differences;
mod export;
mod kubectl;
mod laws;
mod log;
mod long_lists;
mod manifests;
mod nothing_lost;
mod rfcs;
mod strings;
mod trial;
