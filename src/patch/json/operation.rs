//! One operation of a JSON patch, read and checked.

use krm_fn::yaml::{Kind, Node, NodeRef};

use crate::nearest::near_miss;
use crate::patch::options::Options;
use crate::patch::{Renaming, strategic, with_key_renamed};
use crate::path::{Pointer, PointerError, Syntax};
use crate::problem::{OperationFault, PatchFault, Problem};

const OPS: [&str; 7] = ["add", "remove", "replace", "move", "copy", "test", "merge"];
const RFC_MEMBERS: [&str; 4] = ["op", "path", "from", "value"];
const FLAGS: [&str; 3] = ["optional", "ifAbsent", "after"];

#[derive(Debug)]
pub(crate) struct Operation {
    pub(super) node: Node,
    pub(super) action: Action,
    pub(super) path: WrittenPointer,
    pub(super) optional: bool,
    pub(super) if_absent: bool,
    pub(super) after: bool,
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

#[derive(Debug)]
pub(super) enum Action {
    Add(Node),
    Remove,
    Replace(Node),
    Move(WrittenPointer),
    Copy(WrittenPointer),
    Test(Node),
    Merge(Node),
}

pub(in crate::patch) fn compile(patch: NodeRef<'_>, options: Options, problems: &mut Vec<Problem>) -> Box<[Operation]> {
    let syntax = if options.strict { Syntax::Strict } else { Syntax::WithSelectors };
    let read = |node| Operation::read(node, syntax, problems).map_err(|problem| problems.push(*problem)).ok();
    patch.items().filter_map(read).collect()
}

fn bad(fault: OperationFault, at: NodeRef<'_>) -> Box<Problem> {
    Box::new(Problem::new(PatchFault::BadOperation(fault)).at(at))
}

impl Operation {
    pub(super) fn read(node: NodeRef<'_>, syntax: Syntax, problems: &mut Vec<Problem>) -> Result<Self, Box<Problem>> {
        if !node.is_map() {
            return Err(bad(OperationFault::NotAMap, node));
        }
        check_members(node, syntax, problems)?;
        let member = |member| node.get(member).ok_or_else(|| bad(OperationFault::Lacks { member }, node));
        let pointer = |name| match member(name)? {
            text if text.kind() == Kind::String => WrittenPointer::parse(text, syntax),
            other => Err(bad(OperationFault::WrongKind { member: name, wanted: Kind::String }, other)),
        };
        let (op, path) = (member("op")?, pointer("path")?);
        let value = || member("value").map(NodeRef::to_node);
        let action = match op.text() {
            "add" => Action::Add(value()?),
            "remove" if path.steps.is_empty() => return Err(bad(OperationFault::RemovesRoot, op)),
            "remove" => Action::Remove,
            "replace" => Action::Replace(value()?),
            "move" => Action::Move(pointer("from")?),
            "copy" => Action::Copy(pointer("from")?),
            "test" => Action::Test(value()?),
            "merge" if syntax == Syntax::Strict => {
                return Err(bad(OperationFault::NotInStrictMode { what: "op: merge" }, op));
            }
            "merge" if path.steps.is_empty() && strategic::is_removal(member("value")?) => {
                return Err(bad(OperationFault::RemovesRoot, op));
            }
            "merge" => Action::Merge(value().inspect(|value| strategic::check(value.view(), problems))?),
            unknown => {
                let nearest = near_miss(unknown, OPS).or((unknown == "delete").then_some("remove"));
                return Err(Box::new(bad(OperationFault::UnknownOp { nearest }, op).maybe_suggest(op, nearest)));
            }
        };
        if matches!(&action, Action::Move(from) if path.starts_with(from) && !from.starts_with(&path)) {
            return Err(bad(OperationFault::MovesIntoItself, path.node.view()));
        }
        let flag =
            |member, applies| if syntax == Syntax::Strict { Ok(false) } else { read_flag(node, member, applies) };
        let inserts = matches!(action, Action::Add(_) | Action::Move(_) | Action::Copy(_));
        Ok(Self {
            optional: flag("optional", true)?,
            if_absent: flag("ifAbsent", !matches!(action, Action::Remove | Action::Test(_) | Action::Move(_)))?,
            after: flag("after", inserts)?,
            node: node.to_node(),
            action,
            path,
        })
    }

    pub fn is_optional_test(&self) -> bool {
        self.optional && matches!(self.action, Action::Test(_))
    }

    /// Whether the operation may write a part of the resource's identity.
    pub fn may_rename(&self, renaming: Renaming) -> bool {
        let reaches_identity = |pointer: &Pointer| match &*pointer.steps {
            [] => true,
            [field] => matches!(field.as_str(), "apiVersion" | "kind" | "metadata"),
            [map, field] => {
                matches!(map.as_str(), "metadata" | "*")
                    && (field == "name" || (field == "namespace" && renaming == Renaming::Anything))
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

/// One of [`FLAGS`]. Where it does not apply to the operation it would do nothing, so it may not be set.
fn read_flag(operation: NodeRef<'_>, member: &'static str, applies: bool) -> Result<bool, Box<Problem>> {
    let Some(value) = operation.get(member) else { return Ok(false) };
    let is_set = value.as_bool().ok_or_else(|| bad(OperationFault::WrongKind { member, wanted: Kind::Bool }, value))?;
    if is_set && !applies {
        let mut without = operation.to_node();
        without.remove(member);
        let problem = bad(OperationFault::NotOnThisOp { member }, value.key().unwrap_or(value));
        return Err(Box::new(problem.suggest(operation, without)));
    }
    Ok(is_set)
}

/// The RFC says to ignore other members, but one is mostly a typo, or a part of the value that lost its indentation.
fn check_members(node: NodeRef<'_>, syntax: Syntax, problems: &mut Vec<Problem>) -> Result<(), Box<Problem>> {
    let is_known = |name| RFC_MEMBERS.contains(&name) || (syntax == Syntax::WithSelectors && FLAGS.contains(&name));
    for (name, value) in node.fields().filter(|(name, _)| !is_known(name)) {
        let unused = RFC_MEMBERS.into_iter().chain(FLAGS).filter(|member| node.get(member).is_none());
        match near_miss(name, unused).filter(|_| syntax == Syntax::WithSelectors) {
            Some(meant) => {
                let problem =
                    bad(OperationFault::Misspelt { member: name.to_owned(), meant }, value.key().unwrap_or(value));
                return Err(Box::new(problem.suggest(node, with_key_renamed(node, name, meant))));
            }
            None => problems.push(Problem::new(PatchFault::IgnoredMember { name: name.to_owned() }).at_key_of(value)),
        }
    }
    Ok(())
}
