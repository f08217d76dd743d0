//! Moves fields out of a kustomization as lines of text. A node that moves keeps only its own comments; lines keep all.

use krm_fn::yaml::{Node, NodeRef};

use crate::kustomize::{edited, field_for};

const BOM: char = '\u{feff}';
/// The column of the dashes under `spec.patches`.
const DASH_COLUMN: usize = 2;

/// Removes a field from `text`. Returns its value, and the lines that went with it, which end in `\n`.
fn cut(text: &mut String, field: &str) -> Option<(Node, String)> {
    let mut value = None;
    let rest = edited(text, |root| value = root.remove(field));
    let lines = |text| str::trim_start_matches(text, BOM).lines().collect::<Vec<_>>();
    let (old, new) = (lines(text), lines(&rest));
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let after = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    let taken = old[start..old.len() - after].iter().flat_map(|line| [line, "\n"]).collect();
    *text = rest;
    Some((value?, taken))
}

/// Takes a field out of `text`, as lines for another kustomization.
pub(super) fn take_field(text: &mut String, field: &str) -> String {
    let Some((value, lines)) = cut(text, field) else { return String::new() };
    let wanted = Node::from_iter([(field, value)]);
    let is_whole = |found: Node| found == wanted && is_in_block(found.view()) && column(found.view()) == Some(0);
    if Node::parse(lines.as_str()).is_ok_and(is_whole) { lines } else { wanted.view().to_yaml() }
}

/// Takes a list of patches out of `text`, as the lines of entries of `spec.patches`.
pub(super) fn take_entries(text: &mut String, field: &str) -> String {
    let Some((list, lines)) = cut(text, field) else { return String::new() };
    let entry = |item: NodeRef<'_>| match item.is_map() {
        true => item.to_node(),
        false => Node::from_iter([(field_for(item), item)]).written_like(item),
    };
    let wanted = Node::list_of(list.view().items().map(entry));
    if wanted.view().is_empty() {
        return lines.lines().filter_map(|line| Some(format!("  {}\n", &line[line.find('#')?..]))).collect();
    }
    // Brackets, and aliases that reach outside the field, cannot move as lines.
    let moved = as_entries(&lines, field).filter(|moved| Node::parse(moved.as_str()).is_ok_and(|it| it == wanted));
    moved.unwrap_or_else(|| wanted.view().to_yaml().lines().map(|line| shifted(line, 0, DASH_COLUMN)).collect())
}

fn as_entries(lines: &str, field: &str) -> Option<String> {
    let root = Node::parse(lines).ok()?;
    let list = root.get(field).filter(|&list| is_in_block(list))?;
    let (key_line, dash_column) = (list.key()?.span()?.line(), column(list)?);
    let mut strings = list.items().filter(|item| !item.is_map()).peekable();
    let mut moved = String::new();
    // The lines of a string stand under a key from now on, so they need more room, up to this byte.
    let (mut offset, mut string_end) = (0, 0);
    for (line, number) in lines.lines().zip(1..) {
        let string = strings.next_if(|item| item.span().is_some_and(|span| span.line() == number));
        moved += &match string {
            _ if number == key_line => {
                line.find('#').map(|at| shifted(&line[at..], 0, DASH_COLUMN)).unwrap_or_default()
            }
            Some(string) => {
                string_end = string.span()?.range().end;
                let (dash, value) = line.split_at_checked(column(string)?)?;
                shifted(&format!("{dash}{}: {value}", field_for(string)), dash_column, DASH_COLUMN)
            }
            None if offset < string_end => shifted(line, dash_column, DASH_COLUMN + 2),
            None => shifted(line, dash_column, DASH_COLUMN),
        };
        offset += line.len() + 1;
    }
    Some(moved)
}

fn is_in_block(node: NodeRef<'_>) -> bool {
    node.span().is_some_and(|span| !span.text().starts_with(['[', '{']))
}

fn column(node: NodeRef<'_>) -> Option<usize> {
    node.span().map(|span| span.range().start - span.line_range().start)
}

/// The line with what stood in one column moved to another, and a newline.
fn shifted(line: &str, from: usize, to: usize) -> String {
    let indent = line.len() - line.trim_start_matches(' ').len();
    if line.is_empty() { "\n".to_owned() } else { format!("{:to$}{}\n", "", &line[indent.min(from)..]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_move_with_every_comment() {
        for (text, rest, moved) in [
            (
                "a: 1\n# why\npatches: # all\n- path: a # one\n\n# - path: b\n\n- path: c\nz: 1\n",
                "a: 1\nz: 1\n",
                "  # why\n  # all\n  - path: a # one\n\n  # - path: b\n\n  - path: c\n",
            ),
            ("a: 1\r\npatches:\r\n    - path: a", "a: 1", "  - path: a\n"),
            (
                "a: 1\npatches:\n- a.yaml # one\n- |-\n  kind: A\n  ---\n  kind: B\n",
                "a: 1\n",
                "  - path: a.yaml # one\n  - patch: |-\n      kind: A\n      ---\n      kind: B\n",
            ),
            ("a: 1\npatches: [a.yaml]\n", "a: 1\n", "  - path: a.yaml\n"),
            ("a: &f x\npatches:\n- path: *f\n", "a: &f x\n", "  - path: x\n"),
            ("a: 1\npatches: [] # none\n", "a: 1\n", "  # none\n"),
        ] {
            let mut text = text.to_owned();
            assert_eq!(take_entries(&mut text, "patches"), moved);
            assert_eq!(text, rest);
        }
    }
}
