//! Chooses the indentation of new text from the nearest example in the input.

use super::Writer;
use crate::yaml::source::Parsed;
use crate::yaml::tree::{Flags, Form};
use crate::yaml::{layout, lines};

/// How many nodes of each surrounding collection are searched, which keeps writing linear.
const SEARCHED_NODES: usize = 400;

impl Writer<'_, '_> {
    /// How far a map is indented under its key.
    pub(super) fn map_step(&self) -> usize {
        self.nearest(|node| step_under_key(node, Form::BlockMap)).filter(|step| (1..=9).contains(step)).unwrap_or(2)
    }

    /// How far a list's dashes are indented under its key.
    pub(super) fn list_step(&self) -> usize {
        self.nearest(|node| step_under_key(node, Form::BlockList)).unwrap_or(0)
    }

    /// How far a map's keys stand from the dash before the first.
    pub(super) fn dash_width(&self) -> usize {
        let width = |node: Parsed<'_>| {
            let is_item = node.form() == Form::BlockMap && node.is(Flags::IN_BLOCK) && node.map_key().is_none();
            let gap = is_item.then(|| &node.source_text()[layout::entry_start(node)..node.start()])?;
            (gap.trim_end_matches(' ') == "-").then_some(gap.len())
        };
        self.nearest(width).unwrap_or(2)
    }

    fn nearest(&self, measure: impl Fn(Parsed<'_>) -> Option<usize>) -> Option<usize> {
        let document = self.ancestors.first()?;
        let around = self.ancestors.iter().rev().flat_map(|ancestor| ancestor.subtree().take(SEARCHED_NODES));
        let other_documents = (0..document.tree().nodes.len().min(SEARCHED_NODES)).map(|index| document.at(index));
        around.chain(other_documents).find_map(measure)
    }
}

fn step_under_key(node: Parsed<'_>, form: Form) -> Option<usize> {
    let key = node.map_key().filter(|_| node.form() == form)?;
    let column = |at| lines::column(node.source_text(), at);
    column(node.start()).checked_sub(column(key.outer_start()))
}
