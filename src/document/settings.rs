//! What INI, properties and dotenv share: lines of a key and its text, perhaps in sections.

use std::ops::Range;
use std::panic::RefUnwindSafe;

use foldhash::HashMap;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::pairing::{Paired, pair};
use super::splices::{Splices, above_comments, next_line};
use super::{Syntax, Unwritable, differ_in_meaning};
use crate::path::{Format, Step};

pub(super) trait LineSyntax: Copy + Send + Sync + RefUnwindSafe + 'static {
    /// Whether there are sections and keys with no value, and a name that comes again makes a list. If not, the last
    /// line with a key counts.
    const HAS_SECTIONS: bool = false;
    /// What stands between a new key and its value in a text that has no example.
    const SEPARATOR: &'static str = "=";

    fn format(self) -> Format;

    /// Whether a value that is written like this takes its quotes and escapes along when it is moved or merged.
    fn spelling_matters(self, spelling: &str) -> bool;

    /// An error is the offset of the line.
    fn lines(self, text: &str) -> Result<Vec<Line>, usize>;

    /// `None` if the format has no way to write this key.
    fn key(self, key: &str, style: Style<'_>) -> Option<String>;

    fn value(self, text: &str, style: Style<'_>) -> Result<String, Unwritable>;
}

/// What new text follows, where the format leaves a choice.
#[derive(Clone, Copy, Default)]
pub(super) struct Style<'a> {
    /// The value that is replaced, as it is written.
    pub old: &'a str,
    /// Whether the document has characters outside ASCII.
    pub has_unicode: bool,
}

pub(super) enum Line {
    Entry(Entry),
    Header { name: String, line: Range<usize> },
}

pub(super) struct Entry {
    pub name: String,
    /// A string, or null for a key that stands alone.
    pub value: Node,
    pub lines: Range<usize>,
    pub key_range: Range<usize>,
    /// With its quotes. With no separator, it is empty and right after the key.
    pub value_range: Range<usize>,
}

/// The lines of a format that has no sections. `entry` reads the one that starts at an offset.
pub(super) fn read_entries(
    text: &str,
    comments: &[char],
    entry: fn(&str, usize) -> Option<Entry>,
) -> Result<Vec<Line>, usize> {
    let (mut lines, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let end = next_line(text, start);
        let content = text[start..end].trim_ascii();
        if content.is_empty() || content.starts_with(comments) {
            start = end;
        } else {
            let entry = entry(text, start).ok_or(start)?;
            start = entry.lines.end;
            lines.push(Line::Entry(entry));
        }
    }
    Ok(lines)
}

/// A section, or the whole text.
pub(super) struct Block {
    value: Node,
    /// Each name with all that it stands for, in the order of the text.
    groups: Vec<(String, Vec<Part>)>,
    /// From the header to the last entry, or the first header if the text starts with one.
    lines: Range<usize>,
    /// The layout of the last entry.
    model: Option<Model>,
}

enum Part {
    Entry(Entry),
    Section(Block),
}

/// What stands before a key, such as `export `, and after it.
#[derive(Clone, Default)]
struct Model {
    prefix: Range<usize>,
    separator: Range<usize>,
}

impl Part {
    fn value(&self) -> &Node {
        match self {
            Self::Entry(entry) => &entry.value,
            Self::Section(section) => &section.value,
        }
    }

    fn lines(&self) -> Range<usize> {
        match self {
            Self::Entry(entry) => entry.lines.clone(),
            Self::Section(section) => section.lines.clone(),
        }
    }
}

impl Block {
    fn new<S: LineSyntax>(header: Range<usize>, parts: Vec<(String, Part)>) -> Self {
        let entries =
            || parts.iter().filter_map(|(_, part)| if let Part::Entry(entry) = part { Some(entry) } else { None });
        let lines = header.start..entries().next_back().map_or(header.end, |last| last.lines.end);
        let example = entries().rfind(|entry| !entry.value_range.is_empty()).or(entries().next_back());
        // A line that is indented more than the one before it may continue that.
        let model = example
            .zip(entries().next_back())
            .map(|(example, last)| Model { prefix: last.model().prefix, ..example.model() });
        let (mut groups, mut positions) = (Vec::<(String, Vec<Part>)>::new(), HashMap::default());
        for (name, part) in parts {
            let position = *positions.entry(name.clone()).or_insert(groups.len());
            groups.extend((position == groups.len()).then(|| (name, Vec::new())));
            groups[position].1.push(part);
        }
        let value_of = |parts: &[Part]| match parts {
            [_, _, ..] if S::HAS_SECTIONS => Node::list_of(parts.iter().map(|part| part.value().clone())),
            _ => parts.last().map_or_else(Node::null, |last| last.value().clone()),
        };
        Self { value: groups.iter().map(|(name, parts)| (name, value_of(parts))).collect(), groups, lines, model }
    }
}

impl Entry {
    fn model(&self) -> Model {
        Model { prefix: self.lines.start..self.key_range.start, separator: self.key_range.end..self.value_range.start }
    }
}

impl<S: LineSyntax> Syntax for S {
    type Layout = Block;

    fn parse(self, text: &str) -> Result<(Node, Block), usize> {
        // Some readers end a line at a carriage return that stands alone, and some do not.
        if let Some((at, _)) = text.match_indices('\r').find(|&(at, _)| !text[at..].starts_with("\r\n")) {
            return Err(at);
        }
        let (mut lines, mut parts) = (self.lines(text)?.into_iter().peekable(), Vec::new());
        let named = |line| {
            let Line::Entry(mut entry) = line else { return None };
            let spelling = &text[entry.value_range.clone()];
            if self.spelling_matters(spelling) {
                entry.value = Node::spelled(entry.value.view().text(), self.format().name(), spelling);
            }
            Some((entry.name.clone(), Part::Entry(entry)))
        };
        while let Some(line) = lines.next() {
            parts.extend(match line {
                Line::Entry(_) => named(line),
                Line::Header { name, line } => {
                    let entries = std::iter::from_fn(|| named(lines.next_if(|line| matches!(line, Line::Entry(_)))?));
                    Some((name, Part::Section(Block::new::<S>(line, entries.collect()))))
                }
            });
        }
        let start =
            parts.first().map_or(text.len(), |(_, first)| above_comments(text, first.lines().start, &['#', ';'], 0));
        let root = Block::new::<S>(start..start, parts);
        Ok((root.value.clone(), root))
    }

    fn rewrite(self, root: &Block, new: NodeRef<'_>, splices: &mut Splices<'_>) {
        let sections = root.groups.iter().flat_map(|(_, parts)| parts);
        let mut models =
            sections.filter_map(|part| if let Part::Section(section) = part { section.model.clone() } else { None });
        let model = models.next_back().or(root.model.clone()).unwrap_or_default();
        let gone = root.groups.iter().filter(|(name, _)| new.get(name).is_none()).flat_map(|(_, parts)| parts);
        let gone = gone.filter(|part| matches!(part, Part::Section(_)));
        let removed_sections = gone.map(|section| (section.value().view(), section.lines())).collect();
        Writer { syntax: self, has_unicode: !splices.text.is_ascii(), model, removed_sections, out: splices }
            .block(root, new);
    }
}

struct Writer<'s, 't, S> {
    syntax: S,
    has_unicode: bool,
    /// For a section that has no entry yet.
    model: Model,
    /// The lines of each, by its content. One that comes back under another name keeps them.
    removed_sections: HashMap<NodeRef<'s>, Range<usize>>,
    out: &'s mut Splices<'t>,
}

impl<S: LineSyntax> Writer<'_, '_, S> {
    fn block(&mut self, block: &Block, new: NodeRef<'_>) {
        for (name, parts) in &block.groups {
            match (new.get(name), &parts[..]) {
                (Some(value), _) if S::HAS_SECTIONS && Some(value) == block.value.get(name) => {}
                (Some(value), _) if S::HAS_SECTIONS => self.group(block, name, parts, value),
                (Some(value), [.., Part::Entry(last)]) => self.entry(last, value),
                _ => parts.iter().for_each(|part| self.remove(part)),
            }
        }
        for (name, value) in new.fields().filter(|(name, _)| block.value.get(name).is_none()) {
            self.group(block, name, &[], value);
        }
    }

    fn group(&mut self, block: &Block, name: &str, parts: &[Part], new: NodeRef<'_>) {
        let olds: Vec<_> = parts.iter().map(|part| part.value().view()).collect();
        let news: Vec<_> = if new.is_list() { new.items().collect() } else { vec![new] };
        // What a new part stands beside, and where.
        let mut neighbour = parts.first().map(|first| (first, first.lines().start));
        for paired in pair(&olds, &news) {
            if let Paired::Kept(index, _) | Paired::Removed(index) = paired {
                neighbour = Some((&parts[index], parts[index].lines().end));
            }
            match paired {
                Paired::Removed(index) => self.remove(&parts[index]),
                Paired::Added(value) => self.add(block, name, value, neighbour),
                Paired::Kept(index, value) => match &parts[index] {
                    Part::Section(section) if value.is_map() => self.block(section, value),
                    Part::Entry(entry) if !value.is_map() => self.entry(entry, value),
                    other => {
                        self.remove(other);
                        self.add(block, name, value, None);
                    }
                },
            }
        }
    }

    fn remove(&mut self, part: &Part) {
        match part {
            Part::Entry(entry) => self.out.remove(entry.lines.clone()),
            Part::Section(section) => self.out.remove_section(section.lines.clone()),
        }
    }

    fn add(&mut self, block: &Block, name: &str, value: NodeRef<'_>, neighbour: Option<(&Part, usize)>) {
        if value.is_map() {
            let values = value.fields().flat_map(|(key, value)| {
                value.items().chain((!value.is_list()).then_some(value)).map(move |value| (key, value))
            });
            let entries = values.map(|(key, value)| self.line(key, value, &self.model));
            let moved =
                self.removed_sections.get(&value).and_then(|lines| self.out.text[lines.clone()].split_once(']'));
            let lines: Vec<_> = match moved {
                Some((_, body)) => format!("[{name}]{body}").lines().map(String::from).collect(),
                None => [format!("[{name}]")].into_iter().chain(entries).collect(),
            };
            let beside = neighbour.filter(|(part, _)| matches!(part, Part::Section(_)));
            return self.out.insert_section(beside.map_or(self.out.text.len(), |(_, at)| at), &lines);
        }
        let (model, at) = match neighbour {
            Some((Part::Entry(entry), at)) => (entry.model(), at),
            _ => (block.model.as_ref().unwrap_or(&self.model).clone(), block.lines.end),
        };
        // A backslash at the very end of the text would join the new line to the last.
        if at == self.out.text.len() && self.out.text.lines().next_back().is_some_and(|last| last.ends_with('\\')) {
            self.out.insert_line(at, "");
        }
        self.out.insert_line(at, &self.line(name, value, &model));
    }

    fn line(&self, name: &str, value: NodeRef<'_>, model: &Model) -> String {
        let key = self.syntax.key(name, self.style("")).unwrap_or_default();
        let prefix = &self.out.text[model.prefix.clone()];
        match value.as_text() {
            Some(_) => [prefix, &key, self.separator(model), &self.spelling(value, "")].concat(),
            None => [prefix, &key].concat(),
        }
    }

    /// The model's, unless that is missing, lopsided as in `a =`, or padded to line values up.
    fn separator(&self, model: &Model) -> &str {
        let usable = |model: &Model| {
            let separator = &self.out.text[model.separator.clone()];
            let is_padded = separator.len() > " = ".len() && !separator.contains('\n');
            match separator {
                _ if separator.trim().is_empty() || separator.contains('\n') => None,
                _ if separator.trim() == "=" && (is_padded || separator == " =") => Some(" = "),
                // In INI, a colon with no blank after it is part of the key.
                _ if S::HAS_SECTIONS && separator.ends_with(':') => Some(": "),
                _ => Some(separator),
            }
        };
        usable(model).or_else(|| usable(&self.model)).unwrap_or(S::SEPARATOR)
    }

    fn entry(&mut self, entry: &Entry, new: NodeRef<'_>) {
        if entry.value.view() == new && !differ_in_meaning(entry.value.view(), new) {
            return;
        }
        let (text, range) = (self.out.text, entry.value_range.clone());
        if new.as_text().is_none() {
            return self.out.remove(entry.key_range.end..range.end);
        }
        let before = match &text[entry.key_range.end..range.start] {
            "" => self.separator(&self.model),
            separator if S::HAS_SECTIONS && separator.ends_with(':') => " ",
            separator if separator.ends_with(" =") && text[range.start..].starts_with(['\r', '\n']) => " ",
            _ => "",
        };
        let after = if text[range.end..].starts_with([' ', '\t', '\r', '\n']) { "" } else { " " };
        self.out.replace(range.clone(), [before, &self.spelling(new, &text[range]), after].concat());
    }

    fn spelling(&self, value: NodeRef<'_>, old: &str) -> String {
        // Other characters are escaped in a properties file that is all ASCII.
        let suits_file = |own: &&str| self.syntax.format() != Format::Properties || self.has_unicode || own.is_ascii();
        match own_spelling(self.syntax, value).filter(suits_file) {
            Some(own) => Vec::from_iter(own.lines()).join(self.out.line_end),
            None => self.syntax.value(value.text(), self.style(old)).unwrap_or_default(),
        }
    }

    fn style<'a>(&self, old: &'a str) -> Style<'a> {
        Style { old, has_unicode: self.has_unicode }
    }
}

/// The spelling that a value has brought along, if it reads as that value here and leaves the next line alone.
fn own_spelling<S: LineSyntax>(syntax: S, value: NodeRef<'_>) -> Option<&str> {
    let spelling = value.spelling_in(syntax.format().name())?;
    let lines = syntax.lines(&format!("a={spelling}\nb=\n")).ok()?;
    matches!(&lines[..], [Line::Entry(entry), _] if entry.value.view() == value).then_some(spelling)
}

/// `value` with its numbers and booleans as text, if it can be written at these steps.
pub(super) fn fit<S: LineSyntax>(syntax: S, steps: &[Step<'_>], value: NodeRef<'_>) -> Result<Node, Unwritable> {
    let mut keys = steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(*key) } else { None });
    let depth = keys.clone().count();
    let Some(name) = keys.next_back() else {
        return if value.is_map() { fit_fields(syntax, steps, value) } else { Err(Unwritable::Root) };
    };
    match value.kind() {
        Kind::Map if S::HAS_SECTIONS && depth == 1 => {
            let is_header = !name.is_empty()
                && name == name.trim()
                && !name.contains(|c: char| c.is_control() || "]\\".contains(c));
            if is_header { fit_fields(syntax, steps, value) } else { Err(Unwritable::Key) }
        }
        Kind::List if S::HAS_SECTIONS && matches!(steps.last(), Some(Step::Key(_))) => {
            let steps = [steps, &[Step::Item { index: 0, label: None }]].concat();
            value.items().map(|item| fit(syntax, &steps, item)).collect::<Result<Vec<_>, _>>().map(Node::list_of)
        }
        Kind::Map | Kind::List => Err(Unwritable::Kind(value.kind())),
        _ if syntax.key(name, Style::default()).is_none() => Err(Unwritable::Key),
        Kind::Null if S::HAS_SECTIONS && !name.contains(char::is_whitespace) => Ok(Node::null()),
        Kind::Null => Err(Unwritable::Kind(Kind::Null)),
        _ if !value.text().contains('\n') && own_spelling(syntax, value).is_some() => Ok(value.to_node()),
        _ => syntax
            .value(value.text(), Style::default())
            .map(|_| own_spelling(syntax, value).map_or_else(|| value.text().into(), |_| value.to_node())),
    }
}

fn fit_fields<S: LineSyntax>(syntax: S, steps: &[Step<'_>], map: NodeRef<'_>) -> Result<Node, Unwritable> {
    map.fields().map(|(key, value)| Ok((key, fit(syntax, &[steps, &[Step::Key(key)]].concat(), value)?))).collect()
}
