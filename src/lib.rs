//! Patches Kubernetes manifests. A patch does what its author meant, or stops and says how to spell it.
//!
//! A config is compiled into a [`config::Plan`] once. [`engine::run`] applies it to resources, and [`report`] renders
//! the run. Each module here uses only those that are declared before it. The hidden ones are public only for this
//! project's own program, tests and tools, and may change in any release.
//!
//! ```
//! use krm_fn::ResourceList;
//! use krm_patch::{config::Plan, engine};
//!
//! let plan = Plan::parse("patches.yaml", "
//! apiVersion: krm-patch.dev/v1
//! kind: Patches
//! spec:
//!   patches:
//!   - target: {kind: Deployment}
//!     patch: {spec: {replicas: 3}}
//! ");
//! let mut list = ResourceList::parse("kind: Deployment\nspec:\n  replicas: 1 # small\n")?;
//! let run = engine::run(&plan, list.items.clone(), list.host());
//! assert!(!run.has_failed());
//! list.items = run.resources().cloned().collect();
//! assert_eq!(list.output().to_string(), "kind: Deployment\nspec:\n  replicas: 3 # small\n");
//! # Ok::<(), krm_fn::InputError>(())
//! ```

mod field_names;

mod groups;

mod nearest;

mod path;

mod expression;

mod problem;

mod document;

#[doc(hidden)]
pub mod schema;

mod target;

mod align;

mod loss;

mod edit;

mod patch;

mod validate;

mod redact;

pub mod config;

pub mod engine;

pub mod report;

#[doc(hidden)]
pub mod explain;

mod kustomize;

#[doc(hidden)]
pub mod derive;

#[doc(hidden)]
pub mod export;

mod migrate;

mod check;

mod api;

#[doc(hidden)]
pub mod cli;

pub use api::{Error, LoggedChange};
pub use config::Plan;
pub use edit::{Change, ChangeKind};
pub use engine::{Outcome, Run};
pub use path::{Format, Path, Step};
pub use problem::Problem;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
