//! CEL expressions: `when`, `$expr`, and the validation rules of CRDs.
//!
//! Kubernetes' function libraries and the arithmetic come from `kube-cel`. Its parser and its interpreter are not used.
//! The parser reads `!!a` as `!a`, takes exponential time on some texts and overflows the stack on others. The
//! interpreter has no limit on cost, visits keys in a random order, and answers `false` for a field of a string.

mod budget;
mod error;
mod evaluate;
mod functions;
mod library;
mod operators;
mod parser;
mod patterns;
mod reads;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod value;

use std::sync::Arc;

use krm_fn::yaml::{Node, NodeRef};

use self::budget::Budget;
pub use self::error::{EvaluationError, SyntaxError};
use self::parser::{Dialect, Program};
pub(crate) use self::reads::Extent;
pub use self::value::Value;

/// A variable that an expression in a config may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// `object`
    Object,
    /// `self`
    This,
    /// `container`
    Container,
    /// `item`
    Item,
    /// `params`
    Params,
}

/// The names of the variables, in the order of [`Variable`].
const VARIABLES: &[&str] = &["object", "self", "container", "item", "params"];

/// The values of the variables. Nothing is copied: an expression reads the parts that it uses from the tree.
#[derive(Clone, Copy, Default)]
pub struct Variables<'a> {
    /// The resource before the patch.
    pub object: Option<NodeRef<'a>>,
    /// The value at this place. `None` is `null`.
    pub this: Option<NodeRef<'a>>,
    /// The container that this place is in.
    pub container: Option<NodeRef<'a>>,
    /// What the pointer's last selector or `*` chose.
    pub item: Option<NodeRef<'a>>,
    /// The config's parameters. `None` is an empty map.
    pub params: Option<NodeRef<'a>>,
}

/// A compiled `when` or `$expr`. Clones share it.
#[derive(Clone, Debug)]
pub struct Expression(Arc<Program>);

impl Expression {
    /// Parses the text, and checks that each variable and function in it exists.
    pub fn compile(text: &str) -> Result<Self, SyntaxError> {
        Program::compile(text, VARIABLES, Dialect::Config).map(|program| Self(Arc::new(program)))
    }

    /// Whether the result may depend on this variable.
    pub fn reads(&self, variable: Variable) -> bool {
        self.0.reads(variable as usize)
    }

    /// The result, with the keys of each map sorted.
    pub fn evaluate(&self, variables: Variables<'_>) -> Result<Node, EvaluationError> {
        let mut budget = Budget::default();
        self.run(variables, &mut budget)?.to_node(&mut budget)
    }

    /// The result of a condition, which must be a boolean.
    pub fn holds(&self, variables: Variables<'_>) -> Result<bool, EvaluationError> {
        self.run(variables, &mut Budget::default())?.to_condition()
    }

    fn run(&self, variables: Variables<'_>, budget: &mut Budget) -> Result<Value, EvaluationError> {
        let values = vec![
            variables.object.map(Value::of),
            Some(variables.this.map_or(Value::NULL, Value::of)),
            variables.container.map(Value::of),
            variables.item.map(Value::of),
            Some(variables.params.map_or_else(|| Value::map([]), Value::of)),
        ];
        evaluate::run(&self.0.root, values, budget)
    }
}

/// A compiled `rule` of a CRD's `x-kubernetes-validations`.
#[derive(Debug)]
pub struct Rule(Program);

impl Rule {
    /// Parses the text. Field names may be escaped as Kubernetes escapes them: `a__dash__b`, `__namespace__`.
    pub fn compile(text: &str) -> Result<Self, SyntaxError> {
        Program::compile(text, &["self"], Dialect::Crd).map(Self)
    }

    /// Whether the rule is true of this `self`.
    pub fn holds(&self, this: &Value) -> Result<bool, EvaluationError> {
        evaluate::run(&self.0.root, vec![Some(this.clone())], &mut Budget::default())?.to_condition()
    }
}
