//! Which format a string has.

use krm_fn::yaml::NodeRef;

use super::{BYTE_ORDER_MARK, Syntax, json};
use crate::path::Format;

/// Whether the values under this key of a map are in base64.
pub(crate) fn holds_base64(resource: NodeRef<'_>, key: &str) -> bool {
    let kind = || resource.get("kind").map(NodeRef::text);
    (key == "data" && kind() == Some("Secret")) || (key == "binaryData" && kind() == Some("ConfigMap"))
}

/// The format of the string under `key`. In a Secret's `data`, this is asked of the decoded string.
pub(crate) fn format_of(key: &str, string: NodeRef<'_>) -> Format {
    let name = key.to_ascii_lowercase();
    // A key of Helm values, such as `spring.config.env`, is not always a file's name, so the text has a say as well.
    let named = match name.rsplit_once('.').unwrap_or_default() {
        (_, "toml") => Format::Toml,
        (_, "json" | "jsonc") => Format::Json,
        (_, "properties") => Format::Properties,
        (_, "env") => Format::Dotenv,
        (_, "cfg") => Format::PythonIni,
        (stem, "ini") if stem.contains("grafana") => Format::GrafanaIni,
        (stem, "ini") if stem.contains("php") || stem == ".user" => Format::PhpIni,
        (_, "ini" | "cnf") => Format::Ini,
        _ if name.starts_with(".env.") => Format::Dotenv,
        _ => Format::Yaml,
    };
    // Asking a string that has been edited for its text would encode it.
    let kept = string.decoded().map(|decoded| decoded.format);
    match [named, Format::Json, Format::Yaml].into_iter().find(|format| Some(format.name()) == kept) {
        Some(format) => format,
        None if string.is_parsed_document() => Format::Yaml,
        None => confirmed(named, string.text().trim_start_matches(BYTE_ORDER_MARK).trim_start()),
    }
}

/// Whether a text is strict JSON. YAML reads much that is not.
pub(crate) fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn confirmed(named: Format, text: &str) -> Format {
    let is_bracketed = text.starts_with(['{', '[', '/']);
    match named {
        Format::Json if text.is_empty() || (is_bracketed && json::may_have_comment(text)) => Format::Json,
        Format::Yaml if is_bracketed && json::may_have_comment(text) && json::Json.parse(text).is_ok() => Format::Json,
        Format::Json => Format::Yaml,
        // `cloud.cfg` is YAML.
        Format::PythonIni | Format::Dotenv if starts_like_yaml(text) => Format::Yaml,
        _ => named,
    }
}

fn starts_like_yaml(text: &str) -> bool {
    let first_word = text.lines().filter_map(|line| line.split_whitespace().next()).find(|word| !word.starts_with('#'));
    first_word.is_some_and(|word| {
        matches!(word, "---" | "-") || word.starts_with('{') || (word.ends_with(':') && !word.contains(['=', ';']))
    })
}

/// How a value stands to a Secret's `data`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base64 {
    No,
    /// It is that map.
    InFields,
    Yes,
}

impl Base64 {
    /// The same for the value under `key`, where this is said of `map`.
    pub fn under(self, map: NodeRef<'_>, key: &str) -> Self {
        match self {
            Self::InFields => Self::Yes,
            _ if holds_base64(map, key) => Self::InFields,
            _ => Self::No,
        }
    }
}
