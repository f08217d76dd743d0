//! Text to tree. The parser's types stay inside this module.

mod affinity;
mod aliases;
mod block_scalar;
mod builder;
mod cause;
mod dialect;
mod parallel;

use self::builder::Piece;
use self::cause::Failure;
use super::MAX_INPUT_BYTES;
use super::error::{SyntaxError, SyntaxErrorKind};
use super::tree::Tree;

pub(super) fn tree(text: &str) -> Result<Tree, SyntaxError> {
    if text.len() > MAX_INPUT_BYTES {
        return Err(SyntaxError::at(SyntaxErrorKind::TooLarge, text, 0));
    }
    let tree = parallel::tree(text).map_or_else(|| in_one_piece(text), Ok);
    // A string that is no document, such as a PEM certificate, may have such lines.
    let is_scalar = tree.as_ref().is_ok_and(|tree| tree.nodes.len() <= 1);
    match dialect::find_glued_separator(text).filter(|_| !is_scalar) {
        Some(at) => Err(SyntaxError::at(SyntaxErrorKind::GluedSeparator, text, at)),
        None => tree.map_err(|failure| cause::explain(text, failure)),
    }
}

fn in_one_piece(text: &str) -> Result<Tree, Failure> {
    builder::tree(text, Piece::whole(text)).or_else(|failure| {
        let copy = matches!(failure.kind, SyntaxErrorKind::Malformed(_))
            .then(|| dialect::rewritten(text))
            .flatten()
            .ok_or(failure)?;
        builder::tree_from_copy(text, &copy, Piece::whole(text))
    })
}
