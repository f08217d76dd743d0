//! A YAML tree that writes back every byte that you did not change.
//!
//! Parsing records byte spans over the input. An edit copies only the collections on the way to the edited place, and
//! writing copies the input's text wherever a node is still the one that was read. Splicing text and parsing again
//! would be simpler, but costs a parse for each edit.
//!
//! [`Node`] owns a value and can be edited; [`NodeRef`] borrows one and can be read, as `String` and `&str` do. Cloning
//! a node is cheap, and a clone never sees later edits. Aliases and `<<` are followed on reading, and an edit reaches
//! only the place that it names.
//!
//! ```
//! use krm_fn::yaml::Stream;
//!
//! let mut stream = Stream::parse("spec:\n    replicas: 1  # small\n")?;
//! let root = &mut stream.documents_mut()[0].value;
//! root.set_path(&["spec", "replicas"], 3);
//! root.set_path(&["spec", "mode"], "on");
//! assert_eq!(stream.to_string(), "spec:\n    replicas: 3  # small\n    mode: \"on\"\n");
//! # Ok::<(), krm_fn::yaml::SyntaxError>(())
//! ```
//!
//! Scalars are typed as Kubernetes types them (YAML 1.1: `0644` is 420, a plain `yes` is true), and keys are strings.
//! The [crate's front page](crate#what-is-not-preserved) lists what an edit does not preserve.

mod deserialize;
mod edit;
mod embedded;
mod equality;
mod error;
mod index;
mod layout;
mod lines;
mod list;
mod map;
mod node;
mod order;
mod quote;
mod read;
mod scalar;
mod search;
mod serialize;
mod source;
mod span;
mod stream;
mod tree;
mod view;
mod write;

pub use deserialize::{ShapeError, UnknownField};
pub use embedded::{Decoded, Encoding, NotADocument};
pub use error::{SyntaxError, SyntaxErrorKind};
pub use node::{Item, Node};
pub use scalar::Kind;
pub use span::Span;
pub use stream::Stream;
pub use view::{Fields, Items, NodeRef};

/// The longest input that is read, in bytes.
pub const MAX_INPUT_BYTES: usize = 512 << 20;
/// How deep maps and lists may nest.
pub const MAX_DEPTH: usize = 255;
/// How many times its own size the aliases of an input may add to it.
pub const MAX_EXPANSION: usize = 100;
/// How many nodes the aliases of an input may add to it.
pub const MAX_EXPANDED_NODES: usize = 10_000_000;
