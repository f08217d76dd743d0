//! Parses a large text in pieces, one a thread, since the parser is most of a run's time.
//!
//! A cut may fall inside a quoted string, or between an anchor and its alias. A piece then fails to parse, and the
//! caller parses the whole text, which also gives the right error.

use std::thread;

use memchr::memmem;

use super::affinity::Core;
use super::builder::{self, Piece};
use crate::yaml::lines;
use crate::yaml::tree::{Flags, Form, Tree};

/// Below this, starting a thread costs more than it saves.
const MIN_PIECE_BYTES: usize = 24 << 10;

pub(super) fn tree(text: &str) -> Option<Tree> {
    let most = text.len() / MIN_PIECE_BYTES;
    if most < 2 {
        return None;
    }
    let count = most.min(thread::available_parallelism().ok()?.get());
    in_pieces(text, count)
}

fn in_pieces(text: &str, count: usize) -> Option<Tree> {
    // The lines after an end marker belong to the next document, which a cut at its `---` would hide.
    if memmem::find(text.as_bytes(), b"\n...").is_some() {
        return None;
    }
    by_documents(text, count).or_else(|| by_items(text, count))
}

/// A stream, cut at `---` lines.
fn by_documents(text: &str, count: usize) -> Option<Tree> {
    let cuts = cuts(text, "\n---", count, text.len())?;
    let pieces = cuts.windows(2).map(|cut| Piece { range: cut[0]..cut[1], depth: 0 });
    let mut trees = parse_all(text, pieces.map(|piece| vec![piece]).collect())?.into_iter();
    let mut whole = trees.next()?;
    for mut tree in trees {
        let base = whole.nodes.len();
        whole.documents.extend(tree.documents.drain(..).map(|mut document| {
            document.root += base;
            document
        }));
        whole.append(tree, 0);
    }
    Some(whole)
}

/// One map, such as a ResourceList, cut at the dashes of its `items`, or of a list that is not indented.
fn by_items(text: &str, count: usize) -> Option<Tree> {
    let under_items = find_line(text, "\nitems:", 0).map_or(0, |items| lines::next_line(text, items));
    let dash = lines::skip_blanks(text, under_items);
    let indentation = if lines::byte(text, dash) == Some(b'-') { &text[under_items..dash] } else { "" };
    let marker = format!("\n{indentation}-");
    let first = find_line(text, &marker, if indentation.is_empty() { 0 } else { under_items.saturating_sub(1) })?;
    let list_end = memchr::memchr_iter(b'\n', &text.as_bytes()[first..])
        .map(|at| first + at + 1)
        .find(|&at| !matches!(lines::byte(text, at), Some(b' ' | b'-' | b'#' | b'\n' | b'\r')))
        .unwrap_or(text.len());
    if memmem::find(text.as_bytes(), b"\n---").is_some() {
        return None;
    }
    let cuts = cuts(text, &marker, count, list_end).filter(|cuts| cuts[1] > first)?;
    let mut work: Vec<_> =
        cuts.windows(2).map(|cut| vec![Piece { range: cut[0]..cut[1], depth: usize::from(cut[0] > 0) }]).collect();
    let has_tail = list_end < text.len();
    if has_tail {
        work.last_mut()?.push(Piece { range: list_end..text.len(), depth: 0 });
    }
    let mut trees = parse_all(text, work)?;
    let tail = if has_tail { trees.pop() } else { None };
    let mut trees = trees.into_iter();
    let mut whole = trees.next()?;
    let root =
        whole.nodes.first().filter(|root| root.form == Form::BlockMap && lines::column(text, root.start as usize) == 0);
    let list = root
        .and_then(|_| whole.children(0).last())
        .filter(|&list| whole.nodes[list].start as usize == first + indentation.len())?;
    // Whether a `<<` merges depends on all of its items.
    if whole.value(text, list - 1) == "<<" {
        return None;
    }
    for tree in trees {
        append_children(&mut whole, tree, Form::BlockList, &[0, list])?;
    }
    whole.add_table(text, list);
    if let Some(tail) = tail {
        tail.nodes.first().filter(|root| root.start as usize == list_end)?;
        append_children(&mut whole, tail, Form::BlockMap, &[0])?;
        whole.add_table(text, 0);
    }
    Some(whole)
}

/// The start of the next line from `from` on that begins with `marker` and white space.
fn find_line(text: &str, marker: &str, from: usize) -> Option<usize> {
    memmem::find_iter(&text.as_bytes()[from..], marker)
        .map(|at| from + at)
        .find(|at| lines::byte(text, at + marker.len()).is_some_and(|next| next.is_ascii_whitespace()))
        .map(|at| at + 1)
}

/// The bounds of up to `count` pieces of about equal length that cover the text up to `end`.
fn cuts(text: &str, marker: &str, count: usize, end: usize) -> Option<Vec<usize>> {
    let inner =
        (1..count).map_while(|piece| find_line(text, marker, text.len() / count * piece)).filter(|&cut| cut < end);
    let mut cuts: Vec<_> = [0].into_iter().chain(inner).chain([end]).collect();
    cuts.dedup();
    (cuts.len() > 2).then_some(cuts)
}

fn parse_all(text: &str, work: Vec<Vec<Piece>>) -> Option<Vec<Tree>> {
    let parse = |pieces: Vec<Piece>| {
        pieces.into_iter().map(|piece| builder::tree(text, piece).ok()).collect::<Option<Vec<_>>>()
    };
    thread::scope(|scope| {
        let mut work = work.into_iter();
        let own = work.next()?;
        let core = Core::current();
        let elsewhere = move |pieces| {
            core.leave();
            parse(pieces)
        };
        let threads: Vec<_> =
            work.map(|pieces| thread::Builder::new().spawn_scoped(scope, move || elsewhere(pieces))).collect();
        // Lets a new thread that was queued on this core run, so that it can move to another.
        thread::yield_now();
        let mut trees = parse(own)?;
        for thread in threads {
            trees.extend(thread.ok()?.join().ok()??);
        }
        Some(trees)
    })
}

/// Adds the children of `tree`'s root, which must be of `form`, to the innermost of `ancestors`.
fn append_children(whole: &mut Tree, tree: Tree, form: Form, ancestors: &[usize]) -> Option<()> {
    let root = *tree.nodes.first().filter(|root| root.form == form && !root.flags.contains(Flags::PROPERTIES))?;
    for &ancestor in ancestors {
        whole.set_end(ancestor, tree.range(0).end);
        whole.set_link(ancestor, whole.link(ancestor) + tree.link(0));
        whole.nodes[ancestor].flags |= root.flags & Flags::HAS_ANCHOR_OR_ALIAS;
    }
    whole.append(tree, 1);
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use super::*;

    fn outline(tree: &Tree, text: &str) -> Vec<String> {
        let node = |(index, packed): (usize, &crate::yaml::tree::PackedNode)| {
            let anchor = tree.properties.get(&index).map(|properties| &properties.anchor);
            let flags = packed.flags - Flags::TABLE;
            format!("{:?}", (packed.form, tree.range(index), flags, tree.after(index), tree.value(text, index), anchor))
        };
        tree.nodes.iter().enumerate().map(node).chain(tree.documents.iter().map(|span| format!("{span:?}"))).collect()
    }

    #[test]
    fn pieces_give_the_tree_of_the_whole() {
        let indented = |text: &str| text.lines().map(|line| format!("  {line}\n")).collect::<String>();
        let item = "- a: &x \"one\\n\"\n  # note\n  b: *x\n  c: |\n    text\n\n";
        for text in [
            format!("kind: List\nitems:\n{}config:\n  d: 'it''s'\n", item.repeat(9)),
            format!("items:\n{}", item.repeat(9)),
            format!("top:\n  - 1\nitems: # all\n{}last:\n  - 1\n", indented(&item.repeat(9))),
            format!("items:\n{}last: 1\n", item.repeat(9)).replace('\n', "\r\n"),
            format!("# top\n{}", format!("{item}---\n").repeat(9)),
            format!("items:\n{}- {}\n", "- \"\\t\"\n".repeat(70_000), "x".repeat(70_000)),
        ] {
            let whole = outline(&builder::tree(&text, Piece::whole(&text)).ok().unwrap(), &text);
            for count in 2..6 {
                assert!(outline(&in_pieces(&text, count).unwrap(), &text) == whole, "{text:.500}");
            }
        }
    }

    #[test]
    fn a_cut_that_would_mislead_is_given_up() {
        for text in [
            format!("items:\n- &x one\n{}", "- *x\n".repeat(20)),
            format!("items:\n- \"start\n{}  end\"\n", "- inside\n".repeat(20)),
            format!("items:\n{}- b\n", "  - a\n".repeat(20)),
            format!("items:\n{} - b\n", "  - a\n".repeat(20)),
            format!("items: |\n{}", "  - a\n".repeat(20)),
            format!("<<:\n{}- b\n", "- a: 1\n".repeat(20)),
            format!("items:\n{}'a scalar'\n", "- a\n".repeat(20)),
        ] {
            assert!(in_pieces(&text, 2).is_none(), "{text}");
        }
    }

    #[test]
    fn whatever_the_lines_pieces_give_the_whole_or_nothing() {
        let lines = vec(prop_oneof![3 => Just(">- k: v"), 1 => select(LINES)], 4..14);
        let texts = (select(&["", "  "]), lines)
            .prop_map(|(indentation, lines)| format!("items:\n{}\n", lines.join("\n").replace('>', indentation)));
        let (mut runner, mut compared) = (TestRunner::deterministic(), 0);
        for text in (0..3000).map(|_| texts.new_tree(&mut runner).unwrap().current()) {
            let Some(tree) = in_pieces(&text, 3) else { continue };
            let whole = builder::tree(&text, Piece::whole(&text)).ok();
            assert_eq!(Some(outline(&tree, &text)), whole.map(|whole| outline(&whole, &text)), "{text}");
            compared += 1;
        }
        assert!(compared > 500, "{compared}");
    }

    /// A `>` stands for the indentation of the list.
    #[rustfmt::skip]
    const LINES: &[&str] = &[
        ">-", ">- |", ">- |+", ">- - a", ">- &x a", ">- *x", ">- !t", ">- \"a", ">- [a,", ">  b: c", ">  - d", ">  e", ">  e\"",
        ">  f]", "", "  ", "# note", ">  # note", "- g", " - g", "h: i", ">h: i", "items:", "<<: {j: k}", "? l", "\tm", "---", "...",
    ];
}
