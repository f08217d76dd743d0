//! Text to tree. The parser's types stay inside this module.

mod affinity;
mod aliases;
mod block_scalar;
mod builder;
mod cause;
mod parallel;

use super::MAX_INPUT_BYTES;
use super::error::{SyntaxError, SyntaxErrorKind};
use super::tree::Tree;

pub(super) fn tree(text: &str) -> Result<Tree, SyntaxError> {
    if text.len() > MAX_INPUT_BYTES {
        return Err(SyntaxError::at(SyntaxErrorKind::TooLarge, text, 0));
    }
    match parallel::tree(text) {
        Some(tree) => Ok(tree),
        None => builder::tree(text, builder::Piece::whole(text)).map_err(|failure| cause::explain(text, failure)),
    }
}
