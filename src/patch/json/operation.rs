//! One operation of a JSON patch, read and checked.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::text::Pattern;
use crate::nearest::near_miss;
use crate::patch::expressions::{Expressions, WrittenExpression};
use crate::patch::options::Options;
use crate::patch::{Renaming, strategic, with_key_renamed};
use crate::path::{ListStep, Pointer, PointerError, Syntax};
use crate::problem::{OperationFault, PatchFault, Problem};
use crate::schema::Placement;

/// Each `op`, with the members that it takes besides [`COMMON_MEMBERS`]. The first six are those of RFC 6902.
pub(crate) const OPS: [(&str, &[&str]); 10] = [
    ("add", &["value", "ifAbsent", "after", "all"]),
    ("remove", &["all"]),
    ("replace", &["value", "ifAbsent", "all"]),
    ("move", &["from", "after"]),
    ("copy", &["from", "source", "ifAbsent", "after", "all"]),
    ("test", &["value", "all"]),
    ("merge", &["value", "ifAbsent", "all"]),
    ("substitute", &["find", "value", "all"]),
    ("append", &["value", "separator", "all"]),
    ("prepend", &["value", "separator", "all"]),
];
const RFC_OPS: usize = 6;
pub(crate) const COMMON_MEMBERS: [&str; 4] = ["op", "path", "optional", "when"];
const RFC_MEMBERS: [&str; 4] = ["op", "path", "from", "value"];
const FLAGS: [&str; 3] = ["ifAbsent", "after", "all"];

#[derive(Debug)]
pub(crate) struct Operation {
    pub(super) node: Node,
    pub(super) action: Action,
    pub(super) path: WrittenPointer,
    pub(super) optional: bool,
    pub(super) if_absent: bool,
    pub(super) after: bool,
    pub(super) all: bool,
    pub(super) when: Option<Box<WrittenExpression>>,
    /// Those in its `value`.
    pub(super) expressions: Expressions,
}

#[derive(Debug)]
pub(super) enum Action {
    Add(Node),
    Remove,
    Replace(Node),
    Move(WrittenPointer),
    Copy(WrittenPointer),
    Test(Node),
    Merge(Node),
    Substitute(Box<Pattern>, Node),
    /// `append` or `prepend`.
    Extend(Placement, Node),
}

/// A `path` or a `from`.
#[derive(Debug)]
pub(super) struct WrittenPointer {
    /// The string in the patch.
    pub node: Node,
    pointer: Pointer,
}

impl WrittenPointer {
    fn parse(node: NodeRef<'_>, syntax: Syntax) -> Result<Self, Box<Problem>> {
        let pointer = Pointer::parse(node.text(), syntax).map_err(|error| {
            let corrected = match &error {
                PointerError::NoLeadingSlash { corrected } | PointerError::BadEscape { corrected } => {
                    Some(corrected.clone())
                }
                PointerError::TooLong => None,
            };
            Problem::new(PatchFault::BadPointer(error)).at(node).maybe_suggest(node, corrected)
        })?;
        Ok(Self { node: node.to_node(), pointer })
    }
}

impl std::ops::Deref for WrittenPointer {
    type Target = Pointer;

    fn deref(&self) -> &Pointer {
        &self.pointer
    }
}

pub(in crate::patch) fn compile(patch: NodeRef<'_>, options: Options, problems: &mut Vec<Problem>) -> Box<[Operation]> {
    let syntax = if options.strict { Syntax::Strict } else { Syntax::WithSelectors };
    let read = |node| Operation::read(node, syntax, problems).map_err(|problem| problems.push(*problem)).ok();
    patch.items().filter_map(read).collect()
}

fn bad(fault: OperationFault, at: NodeRef<'_>) -> Box<Problem> {
    Box::new(Problem::new(PatchFault::BadOperation(fault)).at(at))
}

fn member<'n>(operation: NodeRef<'n>, member: &'static str) -> Result<NodeRef<'n>, Box<Problem>> {
    operation.get(member).ok_or_else(|| bad(OperationFault::Lacks { member }, operation))
}

fn string_member<'n>(operation: NodeRef<'n>, name: &'static str) -> Result<NodeRef<'n>, Box<Problem>> {
    match member(operation, name)? {
        text if text.kind() == Kind::String => Ok(text),
        other => Err(bad(OperationFault::WrongKind { member: name, wanted: Kind::String }, other)),
    }
}

impl Operation {
    pub(super) fn read(node: NodeRef<'_>, syntax: Syntax, problems: &mut Vec<Problem>) -> Result<Self, Box<Problem>> {
        if !node.is_map() {
            return Err(bad(OperationFault::NotAMap, node));
        }
        let is_strict = syntax == Syntax::Strict;
        if is_strict {
            // The RFC says to ignore other members.
            let ignored = node.fields().filter(|(name, _)| !RFC_MEMBERS.contains(name));
            problems.extend(ignored.map(|(name, value)| {
                Problem::new(PatchFault::IgnoredMember { name: name.to_owned() }).at_key_of(value)
            }));
        } else {
            check_members(node)?;
        }
        let (op, path) = (member(node, "op")?, WrittenPointer::parse(string_member(node, "path")?, syntax)?);
        let action = Action::read(node, op, syntax)?;
        match &action {
            Action::Remove if path.steps.is_empty() => return Err(bad(OperationFault::RemovesRoot, op)),
            Action::Merge(value) if path.steps.is_empty() && strategic::is_removal(value.view()) => {
                return Err(bad(OperationFault::RemovesRoot, op));
            }
            Action::Merge(value) => strategic::check(value.view(), problems),
            Action::Move(from) if path.starts_with(from) && !from.starts_with(&path) => {
                return Err(bad(OperationFault::MovesIntoItself, path.node.view()));
            }
            _ => {}
        }
        let extension = |name| node.get(name).filter(|_| !is_strict);
        let flag = |member| match extension(member) {
            Some(value) => {
                value.as_bool().ok_or_else(|| bad(OperationFault::WrongKind { member, wanted: Kind::Bool }, value))
            }
            None => Ok(false),
        };
        Ok(Self {
            optional: flag("optional")?,
            if_absent: flag("ifAbsent")?,
            after: flag("after")?,
            all: flag("all")?,
            when: extension("when").map(WrittenExpression::compile).transpose()?.map(Box::new),
            expressions: extension("value").map(|value| Expressions::compile(value, problems)).unwrap_or_default(),
            node: node.to_node(),
            action,
            path,
        })
    }

    pub fn is_optional_test(&self) -> bool {
        self.optional && matches!(self.action, Action::Test(_))
    }

    pub fn expression_count(&self) -> usize {
        self.expressions.len() + usize::from(self.when.is_some())
    }

    /// The target that names the resource which a `copy` reads.
    pub fn source(&self) -> Option<NodeRef<'_>> {
        self.node.get("source").filter(|_| matches!(self.action, Action::Copy(_)))
    }

    /// Whether the operation may write a part of the resource's identity.
    pub fn may_rename(&self, renaming: Renaming) -> bool {
        let may_be = |step: &str, key| {
            step == key || matches!(ListStep::of(step), Some(ListStep::Every | ListStep::Selector(_)))
        };
        let reaches_identity = |pointer: &Pointer| match &*pointer.steps {
            [] => true,
            [field] => ["apiVersion", "kind", "metadata"].into_iter().any(|key| may_be(field, key)),
            [map, field] => {
                may_be(map, "metadata")
                    && (may_be(field, "name") || (field == "namespace" && renaming == Renaming::Anything))
            }
            [.., _] => matches!(pointer.steps[0].as_str(), "apiVersion" | "kind"),
        };
        match &self.action {
            Action::Test(_) => false,
            Action::Move(from) => reaches_identity(from) || reaches_identity(&self.path),
            _ => reaches_identity(&self.path),
        }
    }

    /// The operation with one member set, for a correction.
    pub(super) fn with(&self, member: &str, value: impl Into<Node>) -> Node {
        let mut node = self.node.clone();
        node.set(member, value);
        node
    }
}

impl Action {
    fn read(node: NodeRef<'_>, op: NodeRef<'_>, syntax: Syntax) -> Result<Self, Box<Problem>> {
        let value = || member(node, "value").map(NodeRef::to_node);
        let from = || WrittenPointer::parse(string_member(node, "from")?, syntax);
        if let Some(&(op_name, _)) =
            OPS[RFC_OPS..].iter().find(|(name, _)| syntax == Syntax::Strict && *name == op.text())
        {
            return Err(bad(OperationFault::NotInStrictMode { op: op_name }, op));
        }
        if node.get("separator").is_some() && syntax != Syntax::Strict {
            string_member(node, "separator")?;
        }
        Ok(match op.text() {
            "add" => Self::Add(value()?),
            "remove" => Self::Remove,
            "replace" => Self::Replace(value()?),
            "move" => Self::Move(from()?),
            "copy" => Self::Copy(from()?),
            "test" => Self::Test(value()?),
            "merge" => Self::Merge(value()?),
            "append" => Self::Extend(Placement::Last, value()?),
            "prepend" => Self::Extend(Placement::First, value()?),
            "substitute" => {
                let (find, value) = (member(node, "find")?, value()?);
                let pattern = find.as_text().filter(|text| !text.is_empty()).and_then(Pattern::new);
                let pattern = pattern.ok_or_else(|| bad(OperationFault::BadFind, find))?;
                // An operation that is sure to run reports this at its resource, where the group may be named.
                let may_not_run = node.get("optional").or(node.get("when")).is_some();
                if let Some(group) = pattern.missing_group(value.view().text()).filter(|_| may_not_run) {
                    return Err(bad(OperationFault::NoSuchGroup { group }, value.view()));
                }
                Self::Substitute(pattern.into(), value)
            }
            unknown => {
                let nearest =
                    near_miss(unknown, OPS.map(|(name, _)| name)).or((unknown == "delete").then_some("remove"));
                return Err(Box::new(bad(OperationFault::UnknownOp { nearest }, op).maybe_suggest(op, nearest)));
            }
        })
    }
}

/// A member that means nothing to the operation is a typo, a part of the value that lost its indentation, or a wish that
/// would not be granted.
fn check_members(node: NodeRef<'_>) -> Result<(), Box<Problem>> {
    let all = || COMMON_MEMBERS.iter().chain(OPS.iter().flat_map(|(_, members)| *members)).copied();
    let op = OPS.iter().find(|(name, _)| node.get("op").is_some_and(|op| op.text() == *name));
    for (name, value) in node.fields().filter(|(name, _)| !COMMON_MEMBERS.contains(name)) {
        let key = value.key().unwrap_or(value);
        let is_off = (FLAGS.contains(&name) && value.as_bool() == Some(false))
            || (value.is_null() && RFC_MEMBERS.contains(&name));
        match (all().find(|&known| known == name), op) {
            (Some(member), Some(&(op, members))) if !members.contains(&member) && !is_off => {
                let mut without = node.to_node();
                without.remove(member);
                let problem = bad(OperationFault::NotOnThisOp { op, member }, key);
                return Err(Box::new(problem.maybe_suggest(node, FLAGS.contains(&member).then_some(without))));
            }
            (Some(_), _) => {}
            (None, _) => {
                let meant = near_miss(name, all().filter(|member| node.get(member).is_none()));
                let own = op.map_or(&[][..], |(_, members)| members);
                let problem = bad(OperationFault::UnknownMember { member: name.to_owned(), meant, own }, key);
                return Err(Box::new(
                    problem.maybe_suggest(node, meant.map(|meant| with_key_renamed(node, name, meant))),
                ));
            }
        }
    }
    Ok(())
}
