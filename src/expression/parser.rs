//! From tokens to a [`Term`], by CEL's grammar.

use kube_cel::cel::Value as Cel;

use super::error::{MAX_LENGTH, MAX_NESTING, MAX_TREE_DEPTH, SyntaxCause, SyntaxError};
use super::functions::Function;
use super::operators::Operator;
use super::patterns::{Pattern, Search};
use super::syntax::{Binding, Loop, LoopKind, Presence, Term, is_identifier};
use super::tokens::{self, Token};
use super::value::Value;
use crate::nearest::near_miss;

/// The binary operators, from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Config,
    /// Field names may be escaped.
    Crd,
}

#[derive(Debug)]
pub(super) struct Program {
    pub root: Term,
    is_read: Vec<bool>,
}

impl Program {
    pub fn compile(text: &str, variables: &'static [&'static str], dialect: Dialect) -> Parsed<Self> {
        if text.trim().is_empty() {
            return Err(SyntaxError { offset: 0, cause: SyntaxCause::Empty });
        } else if text.len() > MAX_LENGTH {
            return Err(SyntaxError { offset: 0, cause: SyntaxCause::TooLong });
        }
        let (tokens, scope, is_read) = (tokens::split(text)?, variables.to_vec(), vec![false; variables.len()]);
        let mut parser = Parser { tokens, next: 0, variables, dialect, scope, is_read, nesting: 0, height: 0 };
        let root = parser.expression()?;
        match parser.peek(0) {
            Token::End => Ok(Self { root, is_read: parser.is_read }),
            _ => Err(parser.expected("an operator")),
        }
    }

    pub fn reads(&self, slot: usize) -> bool {
        self.is_read[slot]
    }
}

type Parsed<T = Term> = Result<T, SyntaxError>;

struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    next: usize,
    variables: &'static [&'static str],
    dialect: Dialect,
    /// `variables`, and then those of the loops around the current term.
    scope: Vec<&'a str>,
    is_read: Vec<bool>,
    /// How many expressions are open, which bounds the parser's recursion.
    nesting: usize,
    /// The depth of the term that is being built, which bounds the evaluator's recursion.
    height: usize,
}

/// Reading tokens.
impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.next + ahead).map_or(&Token::End, |(_, token)| token)
    }

    /// The word or symbol so many tokens ahead, or nothing.
    fn text(&self, ahead: usize) -> &'a str {
        if let Token::Text(text) = self.peek(ahead) { text } else { "" }
    }

    fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.text(0) == symbol;
        self.next += usize::from(is_next);
        is_next
    }

    /// `wanted` is the symbol in backticks.
    fn expect(&mut self, wanted: &'static str) -> Parsed<()> {
        if self.take(wanted.trim_matches('`')) { Ok(()) } else { Err(self.expected(wanted)) }
    }

    fn word(&mut self, wanted: &'static str) -> Parsed<&'a str> {
        let word = Some(self.text(0)).filter(|word| is_identifier(word)).ok_or_else(|| self.expected(wanted))?;
        self.next += 1;
        Ok(word)
    }

    fn presence(&mut self) -> Presence {
        if self.take("?") { Presence::Optional } else { Presence::Required }
    }

    fn error_at(&self, token: usize, cause: SyntaxCause) -> SyntaxError {
        SyntaxError { offset: self.tokens.get(token).or(self.tokens.last()).map_or(0, |&(offset, _)| offset), cause }
    }

    fn expected(&self, wanted: &'static str) -> SyntaxError {
        let cause = match self.peek(0) {
            Token::End => SyntaxCause::EndsEarly(wanted),
            Token::Text("and") => SyntaxCause::ForeignOperator("and", "&&"),
            Token::Text("or") => SyntaxCause::ForeignOperator("or", "||"),
            _ => SyntaxCause::Expected(wanted),
        };
        self.error_at(self.next, cause)
    }

    /// Parses a term that stands beside those before it, and not above them.
    fn beside(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let others = std::mem::take(&mut self.height);
        let term = parse(self);
        self.height = self.height.max(others);
        term
    }

    /// Counts a term that stands above all those before it.
    fn above(&mut self, term: Term) -> Parsed {
        self.height += 1;
        if self.height > MAX_TREE_DEPTH { Err(self.error_at(self.next, SyntaxCause::TooDeep)) } else { Ok(term) }
    }

    /// The items up to a closing bracket.
    fn separated<T>(&mut self, close: &'static str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.text(0) != close.trim_matches('`') {
            items.push(item(self)?);
            if !self.take(",") {
                break;
            }
        }
        self.expect(close).map(|()| items)
    }
}

/// The grammar.
impl<'a> Parser<'a> {
    fn expression(&mut self) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.error_at(self.next, SyntaxCause::TooDeep));
        }
        let term = self.beside(Self::conditional);
        self.nesting -= 1;
        term
    }

    fn conditional(&mut self) -> Parsed {
        let test = self.binary(0)?;
        if !self.take("?") {
            return Ok(test);
        }
        let yes = self.expression()?;
        self.expect("`:`")?;
        let no = self.expression()?;
        self.above(Term::Conditional(Box::new([test, yes, no])))
    }

    /// Operands that are joined by operators of this level of [`PRECEDENCE`], or a tighter one.
    fn binary(&mut self, loosest: usize) -> Parsed {
        let mut left = self.unary()?;
        while let Some(level) = (loosest..PRECEDENCE.len()).find(|&level| PRECEDENCE[level].contains(&self.text(0))) {
            let symbol = self.text(0);
            self.next += 1;
            let operands = Box::new([left, self.beside(|parser| parser.binary(level + 1))?]);
            left = self.above(match Operator::named(symbol) {
                Some(operator) => Term::Binary(operator, operands),
                None => Term::Logic { decisive: symbol == "||", operands },
            })?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        let mut signs = Vec::new();
        while self.text(0) == "!" || (self.text(0) == "-" && !matches!(self.peek(1), Token::Integer(_))) {
            signs.push(if self.text(0) == "!" { Function::NOT } else { Function::NEGATE });
            self.next += 1;
        }
        let operand = self.member()?;
        signs.into_iter().rev().try_fold(operand, |operand, sign| self.above(Term::Call(sign, vec![operand])))
    }

    fn member(&mut self) -> Parsed {
        let mut term = self.primary()?;
        loop {
            term = if self.take("[") {
                let (presence, key) = (self.presence(), Box::new(self.expression()?));
                self.expect("`]`")?;
                Term::Select { parent: Box::new(term), key, presence }
            } else if !self.take(".") {
                return self.above(term);
            } else if self.text(1) == "(" {
                self.method(term)?
            } else {
                let (presence, key) = (self.presence(), Box::new(Term::Literal(self.field()?)));
                Term::Select { parent: Box::new(term), key, presence }
            };
            term = self.above(term)?;
        }
    }

    fn field(&mut self) -> Parsed<Value> {
        if let Token::Quoted(name) = *self.peek(0) {
            self.next += 1;
            return Ok(Value::string(name));
        }
        let name = self.word("a field's name")?;
        Ok(Value::string(if self.dialect == Dialect::Crd { unescape(name) } else { name.into() }))
    }

    fn primary(&mut self) -> Parsed {
        let sign = if self.take("-") { -1 } else { 1 };
        let (at, token) = (self.next, self.peek(0).clone());
        self.next += 1;
        Ok(match token {
            Token::Literal(value) => Term::Literal(value),
            Token::Integer(digits) => match i64::try_from(sign * i128::from(digits)) {
                Ok(number) => Term::Literal(Value(Cel::Int(number))),
                Err(_) => return Err(self.error_at(at, SyntaxCause::Number)),
            },
            Token::Text("null") => Term::Literal(Value::NULL),
            Token::Text(word @ ("true" | "false")) => Term::Literal(Value::bool(word == "true")),
            Token::Text("not") => return Err(self.error_at(at, SyntaxCause::ForeignOperator("not", "!"))),
            Token::Text("(") => self.expression().and_then(|term| self.expect("`)`").map(|()| term))?,
            Token::Text("[") => Term::List(self.separated("`]`", |parser| {
                let presence = parser.presence();
                Ok((parser.expression()?, presence))
            })?),
            Token::Text("{") => Term::Map(self.separated("`}`", |parser| {
                let (presence, key) = (parser.presence(), parser.expression()?);
                parser.expect("`:`")?;
                Ok((key, parser.expression()?, presence))
            })?),
            Token::Text(word) if is_identifier(word) => self.named(at, word)?,
            _ => {
                self.next = at;
                return Err(self.expected("a value"));
            }
        })
    }

    /// What starts with a word: a variable, a type, or a call.
    fn named(&mut self, at: usize, word: &'a str) -> Parsed {
        let slot = self.scope.iter().rposition(|&known| known == word);
        if self.take("(") {
            self.call(at, word, None)
        } else if self.text(0) == "{" {
            Err(self.error_at(at, SyntaxCause::TypedObject))
        } else if let Some(slot) = slot {
            if let Some(is_read) = self.is_read.get_mut(slot) {
                *is_read = true;
            }
            Ok(Term::Variable { slot, name: word.into() })
        } else if self.text(0) == "." && self.text(2) == "(" && Function::is_namespace(word) {
            let name = format!("{word}.{}", self.text(1));
            self.next += 3;
            self.call(at, &name, None)
        } else {
            Value::type_named(word).map(Term::Literal).ok_or_else(|| {
                let nearest = match word {
                    "spec" | "metadata" | "kind" | "apiVersion" | "data" => Some(format!("{}.{word}", self.scope[0])),
                    _ => {
                        near_miss(word, self.scope.iter().copied().chain(["true", "false", "null"])).map(str::to_owned)
                    }
                };
                self.error_at(at, SyntaxCause::UnknownVariable { name: word.into(), nearest, known: self.variables })
            })
        }
    }

    fn method(&mut self, receiver: Term) -> Parsed {
        let (at, name) = (self.next, self.word("a function's name")?);
        self.expect("`(`")?;
        let kind = match name {
            "all" => LoopKind::All,
            "exists" => LoopKind::Exists,
            "exists_one" | "existsOne" => LoopKind::ExistsOne,
            "map" | "filter" | "transformList" => LoopKind::Collect,
            "transformMap" => LoopKind::TransformMap,
            "transformMapEntry" => LoopKind::TransformMapEntry,
            "sortBy" => LoopKind::SortBy,
            "optMap" | "optFlatMap" => {
                let variable = self.variable_name()?;
                return self.bind(
                    if name == "optMap" { Binding::OptMap } else { Binding::OptFlatMap },
                    variable,
                    receiver,
                );
            }
            _ => return self.call(at, name, Some(receiver)),
        };
        let mut names = vec![self.variable_name()?];
        let is_test = matches!(kind, LoopKind::All | LoopKind::Exists | LoopKind::ExistsOne);
        if name.starts_with("transform") || (is_test && self.text(1) == ",") {
            names.push(self.variable_name()?);
        }
        let first = self.expression_with(&names)?;
        let (filter, body) = if name == "filter" {
            (Some(first), Term::Variable { slot: self.scope.len(), name: names[0].into() })
        } else if (name == "map" || name.starts_with("transform")) && self.take(",") {
            (Some(first), self.expression_with(&names)?)
        } else {
            (None, first)
        };
        self.expect("`)`")?;
        Ok(Term::Loop(Box::new(Loop { kind, range: receiver, has_pairs: names.len() == 2, filter, body })))
    }

    /// The name of a new variable, and the comma after it.
    fn variable_name(&mut self) -> Parsed<&'a str> {
        let name = Some(self.text(0)).filter(|name| is_identifier(name) && self.text(1) == ",");
        let name = name.ok_or_else(|| self.error_at(self.next, SyntaxCause::NameWanted))?;
        self.next += 2;
        Ok(name)
    }

    fn expression_with(&mut self, names: &[&'a str]) -> Parsed {
        self.scope.extend(names);
        let term = self.expression();
        self.scope.truncate(self.scope.len() - names.len());
        term
    }

    fn bind(&mut self, binding: Binding, name: &'a str, value: Term) -> Parsed {
        let body = self.expression_with(&[name])?;
        self.expect("`)`").map(|()| Term::Bind(binding, Box::new([value, body])))
    }

    /// A call, from after its opening bracket.
    fn call(&mut self, at: usize, name: &str, receiver: Option<Term>) -> Parsed {
        if name == "cel.bind" {
            let (variable, value) = (self.variable_name()?, self.expression()?);
            self.expect("`,`")?;
            return self.bind(Binding::Plain, variable, value);
        }
        let arguments = receiver.into_iter().chain(self.separated("`)`", Self::expression)?).collect();
        call_term(name, arguments).map_err(|cause| self.error_at(at, cause))
    }
}

fn call_term(name: &str, mut arguments: Vec<Term>) -> Result<Term, SyntaxCause> {
    if let Some(search) = Search::named(name, arguments.len()) {
        let literal = if let Term::Literal(pattern) = &arguments[1] { pattern.as_str() } else { None };
        let compiled = literal.map(|text| Pattern::compile(text).ok_or(SyntaxCause::Pattern)).transpose()?;
        return Ok(Term::Search { search, compiled, arguments });
    }
    match (name, arguments.len()) {
        ("has", 1) => match arguments.pop() {
            Some(Term::Select { parent, key, .. }) => Ok(Term::Has { parent, key }),
            _ => Err(SyntaxCause::HasNeedsField),
        },
        ("or" | "orValue", _) => match arguments.try_into() {
            Ok(operands) => Ok(Term::Or { unwraps: name == "orValue", operands }),
            Err(_) => Err(SyntaxCause::ArgumentCount { name: name.into() }),
        },
        (_, count) => Ok(Term::Call(Function::named(name, count)?, arguments)),
    }
}

/// A field's name as a CRD's rule spells it. Each escape, and each reserved word, stands between two `__`.
fn unescape(name: &str) -> String {
    let parts = name.split("__").enumerate().map(|(index, part)| match (index % 2, part) {
        (1, "dash") => "-",
        (1, "dot") => ".",
        (1, "slash") => "/",
        (1, "underscores") => "__",
        _ => part,
    });
    parts.collect()
}
