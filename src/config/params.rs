//! `spec.params`, and the `--set` that overrides them.

use krm_fn::yaml::{Kind, Node, NodeRef};

use super::plan::Plan;
use super::reader::{Reader, stated};
use crate::nearest::near_miss;
use crate::problem::{ConfigFault, Problem};

impl Reader<'_> {
    /// The `params` of `spec`.
    pub(super) fn read_params(&mut self, spec: NodeRef<'_>) -> Node {
        let Some(params) = stated(spec, "params") else { return Node::map() };
        let wrong = if params.is_map() { ambiguous_in(params) } else { Some((params, "expected a map")) };
        if let Some((node, cause)) = wrong {
            self.fail(ConfigFault::BadField { field: "params".to_owned(), cause: cause.to_owned() }, node);
        }
        params.to_node()
    }
}

/// The first value that an expression would see as something other than its author may have meant, and why.
fn ambiguous_in(value: NodeRef<'_>) -> Option<(NodeRef<'_>, &'static str)> {
    let text = value.text();
    if value.is_ambiguous_bool() {
        Some((
            value,
            "a plain `yes`, `no`, `on` or `off` may be a boolean or text; write `true` or `false`, or use quotes",
        ))
    } else if value.as_number().is_some_and(|number| number != text.strip_suffix(".0").unwrap_or(text)) {
        Some((
            value,
            "as a number it loses its spelling, as `1.10` becomes `1.1`; use quotes, or its shortest decimal form",
        ))
    } else {
        value.children().find_map(ambiguous_in)
    }
}

impl Plan {
    /// Overrides a parameter in each config that has it, by `NAME=VALUE`, as `--set` does. `a.b` is the key `b` of the
    /// parameter `a`. A name that no config has, or a value that is not of its default's type, is one of
    /// [`Plan::problems`].
    pub fn set_param(&mut self, assignment: &str) {
        let Some((name, text)) = assignment.split_once('=') else {
            return self.problems.push(Problem::new(ConfigFault::ParamWithoutValue));
        };
        self.has_overrides = true;
        let (mut is_known, mut fault) = (false, None);
        for params in self.patches.iter_mut().map(|patch| &mut patch.params) {
            let keys: Vec<_> = if params.get(name).is_some() { vec![name] } else { name.split('.').collect() };
            let Some(default) = params.view().get_path(&keys) else { continue };
            is_known = true;
            match typed_like(default, text) {
                Ok(value) => params.set_path(&keys, value),
                Err(wanted) => fault = Some(ConfigFault::BadParam { name: name.to_owned(), wanted }),
            }
        }
        // A patch that has an error is not in the plan, and neither are its parameters.
        if !is_known && !self.problems.iter().any(Problem::is_error) {
            let known = self.patches.iter().flat_map(|patch| patch.params.view().fields()).map(|(known, _)| known);
            let nearest = near_miss(name, known).map(str::to_owned);
            fault = Some(ConfigFault::UnknownParam { name: name.to_owned(), nearest });
        }
        self.problems.extend(fault.map(Problem::new));
    }
}

/// `text` as a value of the default's type. The error says what that takes.
fn typed_like(default: NodeRef<'_>, text: &str) -> Result<Node, &'static str> {
    let parsed =
        Node::parse(text).ok().filter(|value| value.kind() == default.kind() && ambiguous_in(value.view()).is_none());
    match default.kind() {
        Kind::String | Kind::Null => Ok(text.into()),
        Kind::Bool => parsed.ok_or("`true` or `false`"),
        // Expressions tell `2` from `2.0`.
        Kind::Number if default.text().contains('.') => parsed
            .and_then(|_| Node::number(&if text.contains('.') { text.to_owned() } else { format!("{text}.0") }))
            .ok_or("a number in its shortest decimal form, such as `1.5`"),
        Kind::Number => parsed.filter(|_| !text.contains('.')).ok_or("a whole number in decimal"),
        Kind::List => parsed.ok_or("a list in YAML, such as `[a, b]`"),
        Kind::Map => parsed.ok_or("a map in YAML, such as `{a: b}`"),
    }
}
