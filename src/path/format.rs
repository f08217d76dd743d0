//! The formats that a string may hold.

/// How the text of a string is read as a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// YAML, or JSON with no comments. Several documents are a list.
    Yaml,
    /// JSON with comments.
    Json,
    /// TOML.
    Toml,
    /// INI, as PHP, MySQL and Git read it.
    Ini,
    /// INI as Python reads it, with no quotes.
    PythonIni,
    /// INI as PHP reads it, where `=` and operators in a value need quotes.
    PhpIni,
    /// INI as Grafana reads it, where any `#` or `;` outside triple quotes starts a comment.
    GrafanaIni,
    /// Java properties.
    Properties,
    /// `NAME=value` lines.
    Dotenv,
    /// A value in a Secret's `data`. It holds a string, which may hold a document in turn.
    Base64,
}

impl Format {
    /// The name that messages use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Yaml => "YAML",
            Self::Json => "JSON",
            Self::Toml => "TOML",
            Self::Ini => "INI",
            Self::PythonIni => "Python's INI",
            Self::PhpIni => "PHP's INI",
            Self::GrafanaIni => "Grafana's INI",
            Self::Properties => "Java properties",
            Self::Dotenv => "dotenv",
            Self::Base64 => "base64",
        }
    }

    /// Whether the format has no numbers and booleans, but only text.
    pub fn has_only_strings(self) -> bool {
        !matches!(self, Self::Yaml | Self::Json | Self::Toml)
    }
}
