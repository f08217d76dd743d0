//! Formats a scalar or a key for printing, in its original style where that is safe.

use std::borrow::Cow;

use crate::yaml::node::{Node, Repr};
use crate::yaml::scalar::Kind;
use crate::yaml::source::Parsed;
use crate::yaml::tree::{Flags, Form};
use crate::yaml::view::{NodeRef, View};
use crate::yaml::{lines, quote};

/// A scalar on one line in block context, in its original style where that is safe.
pub(super) fn block_spelling(node: NodeRef<'_>) -> Cow<'_, str> {
    let text = node.text();
    match node.kind() {
        Kind::String => string_spelling(node),
        Kind::Null if text.is_empty() => "null".into(),
        _ => text.into(),
    }
}

fn string_spelling(node: NodeRef<'_>) -> Cow<'_, str> {
    let text = node.text();
    let model = match node.0 {
        View::Parsed(parsed) => Some(parsed.resolved()),
        View::Edited(embedded @ Node(Repr::Embedded(_))) => embedded.origin().map(Parsed::resolved),
        View::Edited(_) => None,
    };
    let as_written =
        node.parsed().map(|parsed| parsed.resolved().spelling()).filter(|spelling| !lines::has_break(spelling));
    match (model.map(Parsed::form), as_written) {
        // `\'`, JSON's `\/` and surrogate pairs are not escapes to every YAML reader.
        (Some(Form::DoubleQuoted), Some(written))
            if ![r"\u", r"\/", r"\'"].iter().any(|escape| written.contains(escape))
                && quote::is_printable_line(written) =>
        {
            written.into()
        }
        (Some(Form::DoubleQuoted), _) => quote::double_quoted(text).into(),
        (Some(Form::SingleQuoted), _) if quote::is_printable_line(text) => quote::single_quoted(text).into(),
        (Some(Form::Plain), Some(written)) if quote::can_stay_plain(written) => written.into(),
        _ => shortest(text),
    }
}

fn shortest(text: &str) -> Cow<'_, str> {
    if quote::can_be_plain(text) { text.into() } else { quote::double_quoted(text).into() }
}

/// Keys are strings, so `9000` and `on` get quotes; the quotes that JSON forces on every key are dropped.
pub(super) fn key_spelling(key: NodeRef<'_>) -> Cow<'_, str> {
    match key.parsed().map(Parsed::resolved) {
        Some(parsed)
            if parsed.is(Flags::IN_BLOCK) && matches!(parsed.form(), Form::SingleQuoted | Form::DoubleQuoted) =>
        {
            string_spelling(key)
        }
        // kubectl ends a document at any line that starts so.
        _ if key.text().starts_with("---") => quote::double_quoted(key.text()).into(),
        _ => shortest(key.text()),
    }
}

pub(super) fn in_flow<'a>(spelling: Cow<'a, str>, node: NodeRef<'_>) -> Cow<'a, str> {
    if spelling.starts_with(['"', '\'']) || quote::stays_plain_in_flow(&spelling) {
        spelling
    } else {
        quote::double_quoted(node.text()).into()
    }
}

pub(super) fn json_spelling(node: NodeRef<'_>) -> Cow<'_, str> {
    match (node.as_number(), node.as_bool()) {
        (Some(_), _) if quote::is_json_number(node.text()) => node.text().into(),
        (Some(number), _) => number,
        (_, Some(boolean)) => boolean.to_string().into(),
        _ if node.is_null() => "null".into(),
        _ => quote::double_quoted(node.text()).into(),
    }
}
