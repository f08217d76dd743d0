//! `when` and `{$expr: …}`: compiled once with the patch, and evaluated wherever they apply.

use foldhash::HashMap;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::{Context, with_key_renamed};
use crate::align::{Finder, Found, ItemKey};
use crate::document;
use crate::edit::{Purpose, Read};
use crate::expression::{EvaluationError, Expression, Variable, Variables};
use crate::nearest::is_typo;
use crate::path::{Location, Path};
use crate::problem::{DirectiveFault, ExpressionFault, PatchFault, Problem};
use crate::schema::{Identity, SchemaCursor};

const EXPR: &str = "$expr";

/// What an expression sees besides the value at its own location.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// The resource before the patch. Holding it makes edits copy, so only a patch with expressions does.
    pub object: Option<Node>,
    pub params: Option<Node>,
    pub container: Option<Bound>,
    pub item: Option<Bound>,
}

/// The value of a variable, and where and when it was taken from the resource.
#[derive(Clone)]
pub(crate) struct Bound {
    value: Node,
    path: Path,
    changes_before: usize,
}

impl Context<'_> {
    pub fn bind(&self, at: Location<'_>, value: NodeRef<'_>) -> Bound {
        Bound { value: value.to_node(), path: at.to_path(), changes_before: self.editor.change_count() }
    }
}

/// An expression, and the string in the config that holds it.
#[derive(Debug)]
pub(crate) struct WrittenExpression {
    node: Node,
    expression: Expression,
}

impl WrittenExpression {
    pub fn compile(node: NodeRef<'_>) -> Result<Self, Box<Problem>> {
        let text = node.as_text().ok_or_else(|| Problem::new(ExpressionFault::NotText).at_key_of(node))?;
        let invalid = |error| Problem::new(ExpressionFault::Invalid { text: node.to_node(), error }).at(node);
        Ok(Self { node: node.to_node(), expression: Expression::compile(text).map_err(invalid)? })
    }

    /// Whether the result is the same at every location in a resource.
    pub fn is_constant_in_resource(&self) -> bool {
        ![Variable::This, Variable::Container, Variable::Item]
            .into_iter()
            .any(|variable| self.expression.reads(variable))
    }

    /// Evaluates a `when` for the value `this`, at `at`.
    pub fn holds(
        &self,
        cx: &mut Context<'_>,
        at: Location<'_>,
        this: Option<NodeRef<'_>>,
    ) -> Result<bool, Box<Problem>> {
        self.run(cx, at, this, Purpose::Condition, Expression::holds)
    }

    fn run<T>(
        &self,
        cx: &mut Context<'_>,
        at: Location<'_>,
        this: Option<NodeRef<'_>>,
        purpose: Purpose,
        evaluate: impl FnOnce(&Expression, Variables<'_>) -> Result<T, EvaluationError>,
    ) -> Result<T, Box<Problem>> {
        let Scope { object, params, container, item } = &cx.scope;
        let [object, params] = [object, params].map(|node| node.as_ref().map(Node::view));
        let [container_value, item_value] = [container, item].map(|bound| bound.as_ref().map(|it| it.value.view()));
        let variables = Variables { object, this, container: container_value, item: item_value, params };
        let editor = &mut cx.editor;
        self.expression.visit_reads(variables, |variable, inside, extent| {
            let of_bound = |bound: &Option<Bound>| bound.as_ref().map(|it| (it.path.clone(), it.changes_before));
            let start = match variable {
                Variable::Object => Some((Path::default(), 0)),
                Variable::This => Some((at.to_path(), editor.change_count())),
                Variable::Container => of_bound(container),
                Variable::Item => of_bound(item),
                Variable::Params => None,
            };
            let Some((mut path, changes_before)) = start else { return };
            inside.steps().for_each(|step| path.push(step));
            let (resource, cause) = (None, editor.operation.clone().unwrap_or_else(|| self.node.clone()));
            editor.reads.push(Read { path, changes_before, resource, purpose, extent, cause });
        });
        evaluate(&self.expression, variables).map_err(|error| {
            if error.is_too_costly() {
                cx.editor.stop();
            }
            Box::new(cx.problem(at, ExpressionFault::Failed(error), self.node.view()))
        })
    }
}

/// The expressions in a strategic patch or in an operation's `value`, by their text.
#[derive(Debug, Default)]
pub(crate) struct Expressions(Option<Box<HashMap<String, WrittenExpression>>>);

impl Expressions {
    pub fn compile(value: NodeRef<'_>, problems: &mut Vec<Problem>) -> Self {
        let mut expressions = Self::default();
        expressions.collect(value, problems);
        expressions
    }

    fn collect(&mut self, value: NodeRef<'_>, problems: &mut Vec<Problem>) {
        for (key, text) in value.fields().filter(|(key, _)| key.starts_with('$')) {
            if is_typo(key, EXPR) {
                let fault =
                    PatchFault::BadDirective(DirectiveFault::Typo { key: key.to_owned(), meant: EXPR.to_owned() });
                problems.push(Problem::new(fault).at_key_of(text).suggest(value, with_key_renamed(value, key, EXPR)));
            } else if key == EXPR && value.len() > 1 {
                problems.push(Problem::new(ExpressionFault::NotAlone).at_key_of(text));
            } else if key == EXPR {
                match WrittenExpression::compile(text) {
                    Ok(expression) => _ = self.0.get_or_insert_default().insert(text.text().to_owned(), expression),
                    Err(problem) => problems.push(*problem),
                }
            }
        }
        value.children().for_each(|child| self.collect(child, problems));
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |by_text| by_text.len())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// `value` with each expression's result in its place. `old` is what the resource has at `at`.
    ///
    /// The result is then applied like a written value, so every check judges it alike.
    pub fn resolve<'a>(
        &self,
        cx: &mut Context<'a>,
        at: Location<'_>,
        (value, old): (NodeRef<'_>, Option<NodeRef<'_>>),
        schema: SchemaCursor<'a>,
    ) -> Result<Node, Box<Problem>> {
        let Some(by_text) = self.0.as_ref().filter(|_| holds_expression(value)) else { return Ok(value.to_node()) };
        if let Some(expression) = value.get(EXPR).and_then(|text| by_text.get(text.text())) {
            return Ok(expression.run(cx, at, old, Purpose::Compute, Expression::evaluate)?.written_like(value));
        }
        // A map or list at a string merges into the document that the string holds.
        let document =
            old.filter(|old| old.kind() == Kind::String).and_then(|old| document::read_any(at.field_name(), old));
        let old = document.as_ref().map(Node::view).or(old);
        let outer_container =
            old.filter(|_| schema.is_container()).map(|old| cx.scope.container.replace(cx.bind(at, old)));
        let resolved = match value.is_list() {
            true => self.resolve_items(cx, at, (value, old), schema),
            false => value.fields().try_fold(value.to_node(), |mut map, (key, child)| {
                let resolved =
                    self.resolve(cx, at.key(key), (child, old.and_then(|old| old.get(key))), schema.field(key))?;
                map.edit(key, |slot| *slot = resolved);
                Ok(map)
            }),
        };
        outer_container.into_iter().for_each(|outer| cx.scope.container = outer);
        resolved
    }

    fn resolve_items<'a>(
        &self,
        cx: &mut Context<'a>,
        at: Location<'_>,
        (list, old): (NodeRef<'_>, Option<NodeRef<'_>>),
        cursor: SchemaCursor<'a>,
    ) -> Result<Node, Box<Problem>> {
        let old = old.filter(|old| old.is_list());
        let schema = cx.list_schema(at, cursor, old, &[]);
        let key = ItemKey::of(&schema, || Identity::of_list(at.field_name(), old?));
        let mut resolved = list.to_node();
        for (index, item) in list.items().enumerate().filter(|&(_, item)| holds_expression(item)) {
            // The item's key says which old item it stands for, so the key is computed first.
            let mut with_key = item.to_node();
            for (part, value) in key.parts().filter_map(|part| Some((part, item.get(part)?))) {
                with_key
                    .set(part, self.resolve(cx, at.item(index, None).key(part), (value, None), SchemaCursor::UNKNOWN)?);
            }
            let old_index = old.and_then(|old| match (key, Finder::new(key, old.len()).find(old, with_key.view())) {
                (ItemKey::None, _) => Some(index),
                (_, Found::Items(found)) => found.first().copied(),
                _ => None,
            });
            let label = old.zip(old_index).and_then(|(old, index)| key.label(old, index));
            let old_item = old.zip(old_index).and_then(|(old, index)| old.item(index));
            let item = self.resolve(
                cx,
                at.item(old_index.unwrap_or(index), label.as_deref()),
                (item, old_item),
                schema.items,
            )?;
            resolved.edit_item(index, |slot| *slot = item);
        }
        Ok(resolved)
    }
}

fn holds_expression(value: NodeRef<'_>) -> bool {
    value.get(EXPR).is_some() || value.children().any(holds_expression)
}
