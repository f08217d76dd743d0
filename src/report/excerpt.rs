//! The line of the patch that a problem is on, with the place underlined.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use krm_fn::yaml::Span;

use super::{Colours, printable};
use crate::problem::Problem;

/// How much of a long line is shown on each side of where the underline starts.
const CONTEXT_BYTES: usize = 100;

pub(super) fn of(problem: &Problem, colours: Colours) -> Option<String> {
    let (origin, at) = (problem.origin.as_deref()?, problem.at.as_ref()?.view());
    let (span, root) = (at.span()?, origin.root.view());
    let (source, start) = (span.source(), span.range().start);
    let shown = part_of_line(span, root.span().filter(|root| root.contains(span)).unwrap_or(span));
    let text = |range: Range<usize>| printable(&source[range]).into_owned();
    let end = span.range().end.clamp(start, shown.end.max(start));
    let (before, underlined) = (text(shown.start.min(start)..start), text(start..end));
    let whole = [before.as_str(), &underlined, &text(end..shown.end.max(end))].concat();
    let underline = before.len()..before.len() + underlined.len();

    let snippet =
        Snippet::source(&whole).line_start(origin.line_of(at)?).annotation(AnnotationKind::Primary.span(underline));
    let group = Group::with_level(if problem.is_error() { Level::ERROR } else { Level::WARNING }).element(snippet);
    let renderer = if colours == Colours::On { Renderer::styled() } else { Renderer::plain() };
    Some(renderer.render(&[group]).lines().map(|line| format!("  {}", line.trim_end())).collect::<Vec<_>>().join("\n"))
}

/// The bytes around the start of `span` that are on its line and in `own`. The rest of a line may be another patch's.
fn part_of_line(span: Span<'_>, own: Span<'_>) -> Range<usize> {
    let (source, line, start, own) = (span.source(), span.line_range(), span.range().start, own.range());
    let starts_line = source[line.start..own.start.max(line.start)].trim_start_matches([' ', '-']).is_empty();
    let from = if starts_line { line.start } else { own.start };
    source.floor_char_boundary(from.max(start.saturating_sub(CONTEXT_BYTES)))
        ..source.floor_char_boundary(own.end.min(line.end).min(start + CONTEXT_BYTES))
}
