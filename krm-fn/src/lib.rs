#![doc = include_str!("../README.md")]

pub mod annotations;
mod host;
mod id;
mod input_error;
mod lists;
mod resource;
mod resource_list;
mod results;
mod runner;
pub mod yaml;

pub use host::Host;
pub use id::{ApiVersion, ResourceId};
pub use input_error::InputError;
pub use lists::unwrap_list;
pub use resource::{EarlierId, Resource};
pub use resource_list::ResourceList;
pub use results::{FunctionResult, Severity};
pub use runner::{read_stdin, run, write_stdout};
