//! Documents inside strings, such as a config file in a ConfigMap.
//!
//! A format reads its text into a plain tree, which patches edit like any other. When the text is next needed, the
//! format compares that tree with what it read, and splices the differences into the old text. It does not print the
//! document anew, as the libraries' editors do: they keep comments, but not line ends or the order of dotted keys.

mod base64;
mod bracketed;
mod detect;
mod dotenv;
mod ini;
mod json;
mod pairing;
mod properties;
mod settings;
mod spelling;
mod splices;
mod stream;
#[cfg(test)]
mod tests;
mod toml;

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use krm_fn::yaml::{Encoding, Node, NodeRef, NotADocument, SyntaxErrorKind};

pub(crate) use self::base64::Storage;
pub(crate) use self::detect::{Base64, format_of, holds_base64, is_json};
pub(crate) use self::spelling::{EditedText, copied_into, differ_in_meaning, in_place_of, with_text};
use self::splices::Splices;
use crate::path::{Format, Location, Step};
use crate::problem::{DocumentError, Unwritable};

/// A format whose edits are spliced into its text.
trait Syntax: Copy + Send + Sync + RefUnwindSafe + 'static {
    /// Where each part of the data stands in the text.
    type Layout: Send + Sync + RefUnwindSafe;

    /// `text` has no byte-order mark, and is empty or ends in a line end. An error is the offset of the fault.
    fn parse(self, text: &str) -> Result<(Node, Self::Layout), usize>;

    /// Makes the text hold `root`, each part of which has passed [`fit`].
    fn rewrite(self, layout: &Self::Layout, root: NodeRef<'_>, splices: &mut Splices<'_>);
}

/// Whether a string is kept as a document since an earlier edit. Asking for its text would encode all of it.
pub(crate) fn is_open(string: NodeRef<'_>) -> bool {
    string.is_parsed_document() || string.decoded().is_some()
}

/// The data that a string holds.
pub(crate) fn read(string: NodeRef<'_>, format: Format) -> Result<Node, DocumentError> {
    match string.decoded().filter(|decoded| decoded.format == format.name()) {
        Some(decoded) => Ok(decoded.root),
        None if format == Format::Yaml && string.is_parsed_document() => Ok(string.document()?),
        None => edit(&mut string.to_node(), format, |root| root.clone()),
    }
}

/// The data that the string under `key` holds, if it holds any. Base64 is decoded first.
pub(crate) fn read_any(key: &str, string: NodeRef<'_>) -> Option<Node> {
    let data = |string: NodeRef<'_>| read(string, format_of(key, string)).ok();
    // Base64 comes first, since `YT0xCg==` is also a line of INI. Other text is next to never the base64 of a setting.
    let is_setting = |text: &Node| text.view().text().contains(['=', ':', '[', '{', '\n']);
    match string.decoded() {
        Some(decoded) if decoded.format == Format::Base64.name() => data(decoded.root.view()),
        _ if is_open(string) => data(string),
        _ => data(read(string, Format::Base64).ok().filter(is_setting).as_ref().map_or(string, Node::view)),
    }
}

/// How many strings may stand inside each other. Each doubles the escapes of those inside it.
pub(crate) const MAX_NESTING: usize = 4;

/// Whether a string at this location is inside too many others to be read.
pub(crate) fn is_too_deep(at: Location<'_>) -> bool {
    at.steps_back().filter(|step| matches!(step, Step::Document(_))).count() >= MAX_NESTING
}

/// Runs `change` on the data that a string holds. The string keeps its format and all text that is not changed.
///
/// Whatever `change` writes must come from [`fit`].
pub(crate) fn edit<R>(
    string: &mut Node,
    format: Format,
    change: impl FnOnce(&mut Node) -> R,
) -> Result<R, DocumentError> {
    if format == Format::Yaml && string.view().decoded().is_none_or(|decoded| decoded.format != format.name()) {
        let mut change = Some(change);
        return match (string.edit_document(|root| change.take().map(|change| change(root))), change) {
            (Err(NotADocument::Syntax(error)), Some(change)) if error.kind == SyntaxErrorKind::SeveralDocuments => {
                string.edit_decoded(format.name(), |string| decode(string, format), change)
            }
            (result, _) => result?.ok_or(DocumentError::Scalar),
        };
    }
    string.edit_decoded(format.name(), |string| decode(string, format), change)
}

fn decode(string: NodeRef<'_>, format: Format) -> Result<(Node, Arc<dyn Encoding>), DocumentError> {
    let text = string.as_str().ok_or(DocumentError::Scalar)?;
    match format {
        Format::Yaml => stream::decode(text),
        Format::Base64 => base64::decode(text),
        Format::Json => Spliced::decode(json::Json, format, text),
        Format::Toml => Spliced::decode(toml::Toml, format, text),
        Format::Properties => Spliced::decode(properties::Properties, format, text),
        Format::Dotenv => Spliced::decode(dotenv::Dotenv, format, text),
        Format::Ini | Format::PhpIni | Format::PythonIni | Format::GrafanaIni => {
            Spliced::decode(ini::Ini(format), format, text)
        }
    }
}

/// Whether a value is the list of a string's several YAML documents. Unlike a YAML list, that is nowhere in the text.
pub(crate) fn is_stream(at: Location<'_>, value: NodeRef<'_>) -> bool {
    at.steps_back().next() == Some(Step::Document(Format::Yaml)) && value.is_list() && value.span().is_none()
}

/// The format of the innermost document that a location is in.
pub(crate) fn format_around(at: Location<'_>) -> Option<Format> {
    at.steps_back().find_map(|step| if let Step::Document(format) = step { Some(format) } else { None })
}

/// The steps to a location from the root of the innermost document that it is in.
pub(crate) fn steps_within(at: Location<'_>) -> Vec<Step<'_>> {
    let mut steps: Vec<_> = at.steps_back().take_while(|step| !matches!(step, Step::Document(_))).collect();
    steps.reverse();
    steps
}

/// `value` as a document of this format holds it, at these steps from the document's root.
pub(crate) fn fit(format: Format, steps: &[Step<'_>], value: NodeRef<'_>) -> Result<Node, Unwritable> {
    match format {
        Format::Yaml => Ok(value.to_node()),
        Format::Base64 => value.as_text().map(Node::from).ok_or(Unwritable::Kind(value.kind())),
        Format::Json => json::check(value).map(|()| value.to_node()),
        Format::Toml if steps.is_empty() && !value.is_map() => Err(Unwritable::Root),
        Format::Toml => toml::check(value).map(|()| value.to_node()),
        Format::Properties => settings::fit(properties::Properties, steps, value),
        Format::Dotenv => settings::fit(dotenv::Dotenv, steps, value),
        Format::Ini | Format::PhpIni | Format::PythonIni | Format::GrafanaIni => {
            settings::fit(ini::Ini(format), steps, value)
        }
    }
}

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A text and its layout.
struct Spliced<S: Syntax> {
    syntax: S,
    layout: S::Layout,
    /// As [`Syntax::parse`] wants it.
    text: String,
    has_byte_order_mark: bool,
    has_final_line_end: bool,
}

impl<S: Syntax> Spliced<S> {
    fn decode(syntax: S, format: Format, whole: &str) -> Result<(Node, Arc<dyn Encoding>), DocumentError> {
        let mut text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole).to_owned();
        let has_byte_order_mark = text.len() < whole.len();
        let has_final_line_end = text.is_empty() || text.ends_with('\n');
        if !has_final_line_end {
            text.push_str(splices::line_end_of(whole));
        }
        let line_of = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let (root, layout) =
            syntax.parse(&text).map_err(|offset| DocumentError::Syntax { format, line: line_of(offset) })?;
        if root.kind().is_scalar() {
            return Err(DocumentError::Scalar);
        }
        Ok((root, Arc::new(Self { syntax, layout, text, has_byte_order_mark, has_final_line_end })))
    }
}

impl<S: Syntax> Encoding for Spliced<S> {
    fn encode(&self, root: NodeRef<'_>) -> String {
        let mut splices = Splices::new(&self.text);
        self.syntax.rewrite(&self.layout, root, &mut splices);
        let text = splices.apply();
        let ended = text.strip_suffix("\r\n").or(text.strip_suffix('\n')).filter(|_| !self.has_final_line_end);
        [if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" }, ended.unwrap_or(&text)].concat()
    }
}
