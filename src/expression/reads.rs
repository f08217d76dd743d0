//! Which parts of its variables an expression may read, as far as its text tells.

use krm_fn::yaml::NodeRef;

use super::syntax::{LoopKind, Term};
use super::{Expression, Variable, Variables};
use crate::path::{Path, Step};

/// How much of a value is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    Value,
    /// Only whether it is there.
    Presence,
    /// Only the number of a list's items.
    Length,
}

/// A variable of the config, followed by fixed keys and indexes.
#[derive(Clone)]
struct Chain<'t> {
    variable: Variable,
    /// `None` is each item of a list.
    steps: Vec<Option<Step<'t>>>,
}

struct Finder<'t> {
    /// What each variable in scope stands for, if it is a part of a variable of the config.
    scope: Vec<Option<Chain<'t>>>,
    found: Vec<(Chain<'t>, Extent)>,
}

impl Expression {
    /// Calls `visit` with the path, within its variable, of each value that the result may depend on. There may be no
    /// such value, and then the result depends on its absence.
    pub(crate) fn visit_reads(&self, variables: Variables<'_>, mut visit: impl FnMut(Variable, &Path, Extent)) {
        let all = [Variable::Object, Variable::This, Variable::Container, Variable::Item, Variable::Params];
        let values = [variables.object, variables.this, variables.container, variables.item, variables.params];
        let scope = all.map(|variable| Some(Chain { variable, steps: Vec::new() })).into();
        let mut finder = Finder { scope, found: Vec::new() };
        finder.read(&self.0.root, Extent::Value);
        for (Chain { variable, steps }, extent) in finder.found {
            expand(values[variable as usize], &steps, extent, &mut Path::default(), &mut |path, extent| {
                visit(variable, path, extent);
            });
        }
    }
}

fn expand(
    value: Option<NodeRef<'_>>,
    steps: &[Option<Step<'_>>],
    extent: Extent,
    path: &mut Path,
    visit: &mut dyn FnMut(&Path, Extent),
) {
    let is_list = value.is_some_and(NodeRef::is_list);
    let mut descend = |step, child, rest| {
        path.push(step);
        expand(child, rest, extent, path, visit);
        path.pop();
    };
    match (steps.split_first(), value) {
        (Some((&Some(step), rest)), Some(value)) => descend(step, Path::from_iter([step]).find_in(value), rest),
        (Some((None, rest)), Some(list)) if is_list => {
            (list.items().enumerate())
                .for_each(|(index, item)| descend(Step::Item { index, label: None }, Some(item), rest));
        }
        (None, _) if extent != Extent::Length || is_list => visit(path, extent),
        _ => visit(path, Extent::Value),
    }
}

impl<'t> Finder<'t> {
    fn chain(&self, term: &'t Term) -> Option<Chain<'t>> {
        match term {
            Term::Variable { slot, .. } => self.scope.get(*slot)?.clone(),
            Term::Select { parent, key, .. } => self.selection(parent, key),
            _ => None,
        }
    }

    fn selection(&self, parent: &'t Term, key: &'t Term) -> Option<Chain<'t>> {
        let Term::Literal(key) = key else { return None };
        let item = || Some(Step::Item { index: key.as_int()?.try_into().ok()?, label: None });
        let step = key.as_str().map(Step::Key).or_else(item)?;
        Some(self.chain(parent)?.then(Some(step)))
    }

    fn read(&mut self, term: &'t Term, extent: Extent) {
        if let Some(chain) = self.chain(term) {
            return self.found.push((chain, extent));
        }
        match term {
            Term::Literal(_) | Term::Variable { .. } => {}
            Term::Has { parent, key } if let Some(chain) = self.selection(parent, key) => {
                self.found.push((chain, Extent::Presence));
            }
            Term::Has { parent, key } | Term::Select { parent, key, .. } => self.read_all([&**parent, &**key]),
            Term::List(items) => self.read_all(items.iter().map(|(item, _)| item)),
            Term::Map(entries) => self.read_all(entries.iter().flat_map(|(key, value, _)| [key, value])),
            Term::Logic { operands, .. } | Term::Binary(_, operands) | Term::Or { operands, .. } => {
                self.read_all(&**operands)
            }
            Term::Conditional(terms) => self.read_all(&**terms),
            Term::Call(function, arguments) if function.is_size() => {
                arguments.iter().for_each(|it| self.read(it, Extent::Length))
            }
            Term::Call(_, arguments) | Term::Search { arguments, .. } => self.read_all(arguments),
            Term::Bind(_, terms) => {
                self.read(&terms[0], Extent::Value);
                self.read_with(vec![None], [&terms[1]]);
            }
            Term::Loop(each) => {
                // `sortBy` returns whole items, whatever its body reads of them.
                let range = self.chain(&each.range).filter(|_| each.kind != LoopKind::SortBy);
                self.read(&each.range, if range.is_some() { Extent::Length } else { Extent::Value });
                let variables = each.has_pairs.then_some(None).into_iter().chain([range.map(|list| list.then(None))]);
                self.read_with(variables.collect(), each.filter.iter().chain([&each.body]));
            }
        }
    }

    fn read_all(&mut self, terms: impl IntoIterator<Item = &'t Term>) {
        terms.into_iter().for_each(|term| self.read(term, Extent::Value));
    }

    fn read_with(&mut self, variables: Vec<Option<Chain<'t>>>, terms: impl IntoIterator<Item = &'t Term>) {
        let outer = self.scope.len();
        self.scope.extend(variables);
        self.read_all(terms);
        self.scope.truncate(outer);
    }
}

impl<'t> Chain<'t> {
    fn then(mut self, step: Option<Step<'t>>) -> Self {
        self.steps.push(step);
        self
    }
}

#[cfg(test)]
mod tests {
    use krm_fn::yaml::Node;

    use super::*;

    #[test]
    fn an_expression_reads_no_more_than_it_names() {
        let object = Node::parse("{size: 2, labels: {a: b}, pots: [{name: a, glaze: red}, {name: b}]}").unwrap();
        for (text, wanted) in [
            ("object.size + 1", "Value /size"),
            ("object.pots[1].name + object['labels'].?c.orValue('')", "Value /pots/1/name, Value /labels/c"),
            ("object.none.deeper", "Value /none"),
            (
                "has(object.pots) && size(object.pots) > size(object.labels)",
                "Presence /pots, Length /pots, Value /labels",
            ),
            ("object.pots.exists(pot, pot.name == 'a')", "Length /pots, Value /pots/0/name, Value /pots/1/name"),
            (
                "object.pots.all(i, pot, i > 0 || has(pot.glaze))",
                "Length /pots, Presence /pots/0/glaze, Presence /pots/1/glaze",
            ),
            ("object.pots.filter(pot, true)", "Length /pots, Value /pots/0, Value /pots/1"),
            ("object.pots.sortBy(pot, pot.name)", "Value /pots"),
            ("object.labels.map(key, key)", "Value /labels, Value /labels"),
            ("object.labels[string(object.size)]", "Value /labels, Value /size"),
            ("cel.bind(pot, object.pots[0], [1].map(n, pot.name))", "Value /pots/0"),
        ] {
            let (variables, mut found) =
                (Variables { object: Some(object.view()), ..Variables::default() }, Vec::new());
            Expression::compile(text)
                .unwrap()
                .visit_reads(variables, |_, path, extent| found.push(format!("{extent:?} {path}")));
            assert_eq!(found.join(", "), wanted, "{text}");
        }
    }
}
