//! One field of a target: an anchored regular expression, which is mostly just a name.

use regex_lite::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use regex_syntax::hir::{Hir, HirKind, Literal};

use super::go_regex;

#[derive(Clone, Debug, Default)]
pub(crate) enum Pattern {
    #[default]
    Any,
    Exact(Box<str>),
    /// A name whose only special character is the dot, such as `app.example.com`.
    Dotted(Box<str>),
    /// The text as written, and its compiled form. A clone shares that, and has working memory of its own.
    Regex(Box<(Box<str>, Regex)>),
}

/// Texts of which every match contains at least one.
pub(super) type Literals = Vec<Vec<u8>>;

const SPECIAL: &[char] = &['\\', '^', '$', '|', '?', '*', '+', '(', ')', '[', ']', '{', '}'];

impl Pattern {
    pub fn exact(text: &str) -> Self {
        if text.is_empty() { Self::Any } else { Self::Exact(text.into()) }
    }

    /// `None` if the text is not a regular expression in Go's syntax.
    pub fn regex(text: &str) -> Option<Self> {
        let is_placeholder = || text.contains("${") && !text.replace("${", "").replace('}', "").contains(SPECIAL);
        if !text.contains(SPECIAL) {
            return Some(if text.contains('.') { Self::Dotted(text.into()) } else { Self::exact(text) });
        } else if is_placeholder() {
            return Some(Self::exact(text));
        }
        // Escapes may hide a plain name, as in `app\.v1`.
        if text.contains(['\\', '{'])
            && let Some(HirKind::Literal(Literal(name))) = parse(text).as_ref().map(Hir::kind)
        {
            return Some(Self::exact(str::from_utf8(name).ok()?));
        }
        let regex = Regex::new(&format!("^(?:{})$", go_regex::translate(text))).ok()?;
        Some(Self::Regex(Box::new((text.into(), regex))))
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exact(exact) => **exact == *text,
            Self::Dotted(name) => {
                name.chars().count() == text.chars().count()
                    && name.chars().zip(text.chars()).all(|(a, b)| a == b || a == '.')
            }
            Self::Regex(regex) => regex.1.is_match(text),
        }
    }

    /// As the user wrote it; `None` for any.
    pub fn source(&self) -> Option<&str> {
        match self {
            Self::Any => None,
            Self::Exact(source) | Self::Dotted(source) => Some(source),
            Self::Regex(regex) => Some(&regex.0),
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
    pub(super) fn affixes(&self, end: End) -> Option<Literals> {
        affixes(&self.syntax()?, end)
    }

    /// Each of these is a set of texts of which every match contains one, anywhere.
    pub(super) fn inner_literals(&self) -> Vec<Literals> {
        self.syntax().map(|syntax| inner_literals(&syntax)).unwrap_or_default()
    }

    fn syntax(&self) -> Option<Hir> {
        parse(self.source().filter(|_| self.as_exact().is_none())?)
    }
}

fn parse(source: &str) -> Option<Hir> {
    // `regex-lite` knows only ASCII's classes and cases, as this parser does with Unicode off. But `\x80` then differs.
    let source = Some(go_regex::translate(source)).filter(|source| !source.contains("\\x"))?;
    ParserBuilder::new().unicode(false).utf8(false).build().parse(&source).ok()
}

fn affixes(syntax: &Hir, end: End) -> Option<Literals> {
    let kind = if end == End::Start { ExtractKind::Prefix } else { ExtractKind::Suffix };
    let literals = Extractor::new().kind(kind).extract(syntax);
    let affixes = literals.literals()?.iter().map(|literal| literal.as_bytes().to_vec());
    affixes.map(|affix| Some(affix).filter(|affix| !affix.is_empty())).collect()
}

fn inner_literals(syntax: &Hir) -> Vec<Literals> {
    match syntax.kind() {
        HirKind::Capture(capture) => inner_literals(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => inner_literals(&repetition.sub),
        HirKind::Concat(parts) => {
            let is_fixed =
                |part: &Hir| part.properties().maximum_len().is_some() && affixes(part, End::Start).is_some();
            let runs = parts.split(|part| !is_fixed(part));
            let of_runs = runs.filter_map(|run| affixes(&Hir::concat(run.to_vec()), End::Start));
            of_runs.chain(parts.iter().filter(|part| !is_fixed(part)).flat_map(inner_literals)).collect()
        }
        HirKind::Alternation(branches) => {
            let shortest_length = |literals: &Literals| literals.iter().map(Vec::len).min();
            let best = branches.iter().map(|branch| inner_literals(branch).into_iter().max_by_key(shortest_length));
            best.collect::<Option<Vec<_>>>().map(|sets| sets.concat()).into_iter().collect()
        }
        _ => affixes(syntax, End::Start).into_iter().collect(),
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
            ("${APP}-.*", "${APP}-db", true),
            (r"\${APP}-db", "${APP}-db", true),
            ("{{name}}-.+", "{{name}}-db", true),
            ("a{2}b{,2}", "aab{,2}", true),
            ("a{1,2}b{1,}", "aabbb", true),
            (r"\Qa.b*\E+", "a.b**", true),
            (r"\Qa.b", "a-b", false),
            (r"\<a\>", "<a>", true),
            (r"\x{61}", "a", true),
            ("[[:alpha:][]+", "a[", true),
            ("[a&&b]+", "a&b", true),
            ("[]{]+", "]{", true),
            ("[+--]+", "+,-", true),
        ] {
            let compiled = Pattern::regex(pattern).unwrap();
            assert_eq!(compiled.matches(text), matches, "{pattern} on {text}");
        }
        for malformed in ["*", "a\\", "[a", "a{2,1}"] {
            assert!(Pattern::regex(malformed).is_none(), "{malformed}");
        }
    }

    #[test]
    fn an_escaped_name_is_a_plain_name() {
        for (pattern, name) in [(r"a\.b", "a.b"), (r"\${APP}-db", "${APP}-db"), (r"\Qa+b\E", "a+b"), ("{{x}}", "{{x}}")]
        {
            assert_eq!(Pattern::regex(pattern).unwrap().literal(), Some(name));
        }
    }

    #[test]
    fn inner_literals_are_those_that_no_match_can_lack() {
        for (pattern, sets) in [
            (".*web.*", &["web"][..]),
            (".*web.*-v[12].*", &["web", "-v1 -v2"]),
            (".*web.*|.*db.*", &["web db"]),
            (".*(web)?.*", &[]),
            (".*web.*|.+", &[]),
        ] {
            let found = Pattern::regex(pattern).unwrap().inner_literals();
            assert_eq!(Vec::from_iter(found.iter().map(|set| String::from_utf8(set.join(&b' ')).unwrap())), sets);
        }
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
    fn every_match_has_the_patterns_literals() {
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
                for literals in pattern.inner_literals() {
                    let contains =
                        |text: &[u8], literal: &[u8]| text.windows(literal.len()).any(|part| part == literal);
                    assert!(has(&Some(literals), contains), "{pattern:?} on {text}");
                }
                checked += usize::from(prefixes.is_some());
            }
        }
        assert!(checked > 500, "{checked}");
    }
}
