//! Keeps the values of Secrets out of everything that is printed, except the resources themselves.
//!
//! A message is about text that may be malformed, so `message` hides all that it does not know to be harmless. `diff` and
//! `explain` print whole resources, so `places` hides only the places where a Secret's values are or have been.

mod detect;
mod file;
mod foreign;
mod message;
mod places;
mod sensitivity;
mod value;

pub(crate) use self::detect::Guesser;
pub(crate) use self::file::SecretKinds;
pub(crate) use self::foreign::foreign_message;
pub(crate) use self::message::{Redactor, is_text_for_file, visible_path};
pub(crate) use self::places::SecretPlaces;
pub(crate) use self::value::masked;
pub(crate) use self::value::{Redacted, View, hidden_values};

/// What is printed in place of a hidden value. It gives away neither its length nor a hash.
pub(crate) const MASK: &str = "***";
