//! The anchors so far, and how much their aliases would add to the text if they were written out.

use crate::yaml::error::SyntaxErrorKind;
use crate::yaml::{MAX_EXPANDED_NODES, MAX_EXPANSION};

/// The expanded size of a node, or the total that aliases add to a text.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub nodes: usize,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct AnchoredNode {
    pub index: usize,
    pub height: usize,
    pub size: Size,
}

pub(super) struct Aliases {
    /// By the parser's anchor number; `None` until the node is complete.
    anchors: Vec<Option<AnchoredNode>>,
    expansion: Size,
    /// The number of nodes under a `<<`, counted once for each `<<` above them.
    merged_nodes: usize,
    limit: Size,
}

impl Aliases {
    /// Each piece of a text gets its share of the limits, so that together they stay within them.
    pub fn new(piece_length: usize, text_length: usize) -> Self {
        let nodes = (MAX_EXPANDED_NODES as u64 * piece_length as u64 / text_length.max(1) as u64) as usize;
        let limit = Size { nodes, bytes: piece_length.saturating_mul(MAX_EXPANSION) };
        Self { anchors: Vec::new(), expansion: Size::default(), merged_nodes: 0, limit }
    }

    pub fn define(&mut self, anchor: usize, node: AnchoredNode) {
        self.anchors.resize(self.anchors.len().max(anchor + 1), None);
        self.anchors[anchor] = Some(node);
    }

    /// Counts one more alias to an anchor.
    pub fn follow(&mut self, anchor: usize) -> Result<AnchoredNode, SyntaxErrorKind> {
        let target = self.anchors.get(anchor).copied().flatten().ok_or(SyntaxErrorKind::RecursiveAlias)?;
        self.expansion.nodes += target.size.nodes;
        self.expansion.bytes += target.size.bytes;
        Ok(target)
    }

    pub fn count_merged(&mut self, nodes: usize) {
        self.merged_nodes += nodes;
    }

    pub fn expansion(&self) -> Size {
        self.expansion
    }

    /// The size of a collection that ends here, given [`Self::expansion`] at its start.
    pub fn expanded(&self, written: Size, before: Size) -> Size {
        Size {
            nodes: written.nodes + self.expansion.nodes - before.nodes,
            bytes: written.bytes + self.expansion.bytes - before.bytes,
        }
    }

    pub fn check(&self) -> Result<(), SyntaxErrorKind> {
        let is_past =
            self.expansion.nodes + self.merged_nodes > self.limit.nodes || self.expansion.bytes > self.limit.bytes;
        if is_past { Err(SyntaxErrorKind::AliasExpansion) } else { Ok(()) }
    }
}
