//! One field of a target: an anchored regular expression, which is mostly just a name.

use regex_lite::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::literal::{ExtractKind, Extractor};

#[derive(Clone, Debug, Default)]
pub(crate) enum Pattern {
    #[default]
    Any,
    Exact(Box<str>),
    /// A name whose only special character is the dot, such as `app.example.com`.
    Dotted(Box<str>),
    /// Between [`ANCHORS`]. A clone shares the compiled form, and has working memory of its own.
    Regex(Box<Regex>),
}

const ANCHORS: [&str; 2] = ["^(?:", ")$"];

const SPECIAL: &[char] = &['\\', '^', '$', '|', '?', '*', '+', '(', ')', '[', ']', '{', '}'];

impl Pattern {
    pub fn exact(text: &str) -> Self {
        if text.is_empty() { Self::Any } else { Self::Exact(text.into()) }
    }

    /// `None` if the text is no regular expression.
    pub fn regex(text: &str) -> Option<Self> {
        // `${NAME}` is a placeholder that Flux fills in later, and no repetition.
        let escaped_dots = text.replace("\\.", "");
        if text.contains("${") && !text.replace("${", "").replace('}', "").contains(SPECIAL) {
            Some(Self::exact(text))
        } else if !escaped_dots.contains(SPECIAL) && !escaped_dots.contains('.') {
            Some(Self::exact(&text.replace("\\.", ".")))
        } else if !text.contains(SPECIAL) {
            Some(Self::Dotted(text.into()))
        } else {
            Some(Self::Regex(Regex::new(&ANCHORS.join(text)).ok()?.into()))
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exact(exact) => **exact == *text,
            Self::Dotted(name) => {
                name.chars().count() == text.chars().count()
                    && name.chars().zip(text.chars()).all(|(a, b)| a == b || a == '.')
            }
            Self::Regex(regex) => regex.is_match(text),
        }
    }

    /// As the user wrote it; `None` for any.
    pub fn source(&self) -> Option<&str> {
        match self {
            Self::Any => None,
            Self::Exact(source) | Self::Dotted(source) => Some(source),
            Self::Regex(regex) => regex.as_str().strip_prefix(ANCHORS[0])?.strip_suffix(ANCHORS[1]),
        }
    }

    /// The value, if the pattern is a plain name.
    pub fn literal(&self) -> Option<&str> {
        self.source().filter(|_| !matches!(self, Self::Regex(_)))
    }

    pub fn as_exact(&self) -> Option<&str> {
        if let Self::Exact(exact) = self { Some(exact) } else { None }
    }

    /// Texts of which every match has one at this end. `None` if no such texts are known.
    pub(super) fn affixes(&self, end: End) -> Option<Vec<Vec<u8>>> {
        // `regex-lite` knows only ASCII's classes and cases, as this parser does with Unicode off. But `\x80` then differs.
        let source = self.source().filter(|source| self.as_exact().is_none() && !source.contains("\\x"))?;
        let syntax = ParserBuilder::new().unicode(false).utf8(false).build().parse(source).ok()?;
        let kind = if end == End::Start { ExtractKind::Prefix } else { ExtractKind::Suffix };
        let literals = Extractor::new().kind(kind).extract(&syntax);
        let affixes = literals.literals()?.iter().map(|literal| literal.as_bytes().to_vec());
        affixes.map(|affix| Some(affix).filter(|affix| !affix.is_empty())).collect()
    }
}

/// One end of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Start,
    Finish,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_the_whole_value() {
        for (pattern, text, matches) in [
            ("web", "web", true),
            ("web", "web-2", false),
            ("web|cr", "cr", true),
            ("web|cr", "cron", false),
            ("a.b", "a-b", true),
            ("a.b", "a.bc", false),
            ("a.b", "x.b", false),
            (r"a\.b", "a.b", true),
            (r"a\.b", "a-b", false),
            ("webs?", "web", true),
            ("webs*", "web", true),
            ("web+", "webb", true),
            ("^web-.*$", "web-1", true),
            ("(?i)web", "WEB", true),
            ("x(a|b)", "xb", true),
            ("^$", "", true),
            ("${APP}-db", "${APP}-db", true),
        ] {
            let compiled = Pattern::regex(pattern).unwrap();
            assert_eq!(compiled.matches(text), matches, "{pattern} on {text}");
        }
        assert!(Pattern::regex("*").is_none());
    }

    #[test]
    fn affixes_are_as_long_as_is_safe() {
        for (pattern, end, affixes) in [
            ("web.v1", End::Start, Some("web")),
            ("web.v1", End::Finish, Some("v1")),
            (r"web-\w+", End::Start, Some("web-")),
            ("web|db-.*", End::Start, Some("web db-")),
            ("web(-a|-b)", End::Start, Some("web-a web-b")),
            (".*-db", End::Finish, Some("-db")),
            (".*-db", End::Start, None),
            ("(web)?", End::Start, None),
            ("a)|(b", End::Start, None),
            (r"\xe9+", End::Start, None),
        ] {
            let found = Pattern::regex(pattern).unwrap().affixes(end).map(|found| found.join(&b' '));
            assert_eq!(found.as_deref(), affixes.map(str::as_bytes), "{pattern}");
        }
    }

    #[test]
    fn every_match_has_an_affix() {
        const PIECES: &[&str] =
            &["a", "b", "é", ".", "*", "+", "?", "|", "(", ")", "[ab]", "[^a]", "{2}", "(?i)", r"\w", r"\b", "^", "$"];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut text_of = |pieces: &[&str], most| -> String {
            (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
        };
        let mut checked = 0;
        for _ in 0..5000 {
            let Some(pattern) = Pattern::regex(&text_of(PIECES, 6)) else { continue };
            let (prefixes, suffixes) = (pattern.affixes(End::Start), pattern.affixes(End::Finish));
            for text in (0..30).map(|_| text_of(&["a", "b", "A", "é"], 3)).filter(|text| pattern.matches(text)) {
                let has = |affixes: &Option<Vec<Vec<u8>>>, test: fn(&[u8], &[u8]) -> bool| {
                    affixes.as_ref().is_none_or(|affixes| affixes.iter().any(|affix| test(text.as_bytes(), affix)))
                };
                assert!(has(&prefixes, <[u8]>::starts_with), "{pattern:?} on {text}");
                assert!(has(&suffixes, <[u8]>::ends_with), "{pattern:?} on {text}");
                checked += usize::from(prefixes.is_some());
            }
        }
        assert!(checked > 500, "{checked}");
    }
}
