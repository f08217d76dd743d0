//! The walk over a [`Term`].

use krm_fn::yaml::NodeRef;

use super::budget::Budget;
use super::error::EvaluationError;
use super::functions::sort_by_keys;
use super::syntax::{Binding, Loop, LoopKind, Presence, Term};
use super::value::{Evaluated, Value, wrong_types};
use crate::nearest::near_miss;

pub(super) fn run(root: &Term, variables: Vec<Option<Value>>, budget: &mut Budget) -> Evaluated {
    let result = Evaluator { variables, budget }.value(root);
    // An earlier error may stand in the place of the one for the limit.
    budget.spend(0).and(result)
}

struct Evaluator<'a> {
    variables: Vec<Option<Value>>,
    budget: &'a mut Budget,
}

impl Evaluator<'_> {
    fn value(&mut self, term: &Term) -> Evaluated {
        self.budget.spend(1)?;
        match term {
            Term::Literal(value) => Ok(value.clone()),
            Term::Variable { slot, name } => {
                self.variables[*slot].clone().ok_or_else(|| EvaluationError::Unset { variable: name.clone() })
            }
            Term::Select { parent, key, presence } => self.select(parent, key, *presence),
            Term::Has { parent, key } => {
                let (value, key) = (self.value(parent)?, self.value(key)?);
                self.get_present(parent, &value, &key).map(|found| Value::bool(found.is_some()))
            }
            Term::List(items) => self.list(items),
            Term::Map(entries) => self.map(entries),
            Term::Logic { decisive, operands } => {
                decide(*decisive, operands.iter().map(|operand| self.condition(operand)))
            }
            Term::Conditional(terms) => {
                let [test, yes, no] = &**terms;
                if self.condition(test)? { self.value(yes) } else { self.value(no) }
            }
            Term::Binary(operator, operands) => {
                operator.apply(&self.value(&operands[0])?, &self.value(&operands[1])?, self.budget)
            }
            Term::Call(function, arguments) => function.apply(&self.values(arguments)?, self.budget),
            Term::Search { search, compiled, arguments } => {
                search.apply(compiled.as_ref(), &self.values(arguments)?, self.budget)
            }
            Term::Or { unwraps, operands } => match self.optional(&operands[0], "orValue")? {
                Some(value) if *unwraps => Ok(value),
                Some(value) => Ok(Value::optional(Some(value))),
                None => self.value(&operands[1]),
            },
            Term::Bind(binding, terms) => self.bind(*binding, &terms[0], &terms[1]),
            Term::Loop(looped) => self.looped(looped),
        }
    }

    fn values(&mut self, terms: &[Term]) -> Evaluated<Vec<Value>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn condition(&mut self, term: &Term) -> Evaluated<bool> {
        self.value(term)?.to_condition()
    }

    fn optional(&mut self, term: &Term, operation: &str) -> Evaluated<Option<Value>> {
        let value = self.value(term)?;
        value.as_optional().ok_or_else(|| wrong_types(operation, [&value]))
    }

    fn select(&mut self, parent: &Term, key_term: &Term, presence: Presence) -> Evaluated {
        let (value, key) = (self.value(parent)?, self.value(key_term)?);
        if presence == Presence::Optional || value.as_optional().is_some() {
            return self.get_present(parent, &value, &key).map(Value::optional);
        }
        if let Some(found) = self.get(parent, &value, &key)? {
            return Ok(found);
        }
        self.budget.spend(value.len() * 8)?;
        if value.is_list() {
            return Err(EvaluationError::NoSuchItem { parent: parent.as_path(), length: value.len() });
        }
        // A key that was computed may be a Secret's value.
        let key = key.as_str().filter(|_| matches!(key_term, Term::Literal(_)));
        let known = value.as_tree().into_iter().flat_map(NodeRef::fields).map(|(known, _)| known);
        let nearest = key.and_then(|key| near_miss(key, known)).map(str::to_owned);
        Err(EvaluationError::NoSuchKey { parent: parent.as_path(), key: key.map(str::to_owned), nearest })
    }

    fn get(&mut self, parent: &Term, value: &Value, key: &Value) -> Evaluated<Option<Value>> {
        if !value.is_map() && key.as_str().is_some() {
            return Err(EvaluationError::NoFields { parent: parent.as_path(), found: value.type_name() });
        }
        value.get(key, self.budget)
    }

    /// For `has` and `?`. A field that is `null` counts as missing, as it does once the API server has stored it.
    fn get_present(&mut self, parent: &Term, value: &Value, key: &Value) -> Evaluated<Option<Value>> {
        match value.as_optional().unwrap_or_else(|| Some(value.clone())).filter(|value| !value.is_null()) {
            Some(value) => Ok(self.get(parent, &value, key)?.filter(|found| !found.is_null())),
            None => Ok(None),
        }
    }

    fn entry_value(&mut self, term: &Term, presence: Presence) -> Evaluated<Option<Value>> {
        match presence {
            Presence::Required => self.value(term).map(Some),
            Presence::Optional => self.optional(term, "?"),
        }
    }

    fn list(&mut self, items: &[(Term, Presence)]) -> Evaluated {
        let values = items.iter().filter_map(|(item, presence)| self.entry_value(item, *presence).transpose());
        Ok(Value::list(values.collect::<Evaluated<Vec<_>>>()?))
    }

    fn map(&mut self, entries: &[(Term, Term, Presence)]) -> Evaluated {
        let mut values = Vec::with_capacity(entries.len());
        for (key, value, presence) in entries {
            let key = self.value(key)?;
            values.extend(self.entry_value(value, *presence)?.map(|value| (key, value)));
        }
        Value::of_entries(values, self.budget)
    }

    fn bind(&mut self, binding: Binding, value: &Term, body: &Term) -> Evaluated {
        let value = if binding == Binding::Plain { Some(self.value(value)?) } else { self.optional(value, "optMap")? };
        let Some(value) = value else { return Ok(Value::optional(None)) };
        let result = self.value_with(&[value], body)?;
        Ok(if binding == Binding::OptMap { Value::optional(Some(result)) } else { result })
    }

    fn value_with(&mut self, values: &[Value], term: &Term) -> Evaluated {
        self.variables.extend(values.iter().cloned().map(Some));
        let result = self.value(term);
        self.variables.truncate(self.variables.len() - values.len());
        result
    }

    fn looped(&mut self, looped: &Loop) -> Evaluated {
        let range = self.value(&looped.range)?;
        let (pairs, variables): (Vec<[Value; 2]>, _) = if range.is_list() {
            let items = range.items(self.budget)?.into_iter().enumerate();
            (items.map(|(index, item)| [Value::count(index), item]).collect(), 1..2)
        } else if range.is_map() {
            (range.entries(self.budget)?.into_iter().map(Into::into).collect(), 0..1)
        } else {
            return Err(wrong_types("a loop", [&range]));
        };
        let variables = if looped.has_pairs { 0..2 } else { variables };
        if matches!(looped.kind, LoopKind::All | LoopKind::Exists) {
            let tests =
                pairs.iter().map(|pair| self.value_with(&pair[variables.clone()], &looped.body)?.to_condition());
            return decide(looped.kind == LoopKind::Exists, tests);
        }
        let mut results = Vec::new();
        for pair in pairs {
            let values = &pair[variables.clone()];
            if looped.filter.as_ref().map_or(Ok(true), |filter| self.value_with(values, filter)?.to_condition())? {
                results.push((values[0].clone(), self.value_with(values, &looped.body)?));
            }
        }
        self.gather(looped.kind, results)
    }

    /// The value of a loop, from its first variable and its result in each round.
    fn gather(&mut self, kind: LoopKind, results: Vec<(Value, Value)>) -> Evaluated {
        match kind {
            LoopKind::ExistsOne => {
                let tests = results.iter().map(|(_, result)| result.to_condition().map(usize::from));
                Ok(Value::bool(tests.sum::<Evaluated<usize>>()? == 1))
            }
            LoopKind::TransformMap => Value::of_entries(results, self.budget),
            LoopKind::TransformMapEntry => {
                let mut entries = Vec::new();
                for (_, result) in results {
                    if !result.is_map() {
                        return Err(wrong_types("transformMapEntry", [&result]));
                    }
                    entries.extend(result.entries(self.budget)?);
                }
                Value::of_entries(entries, self.budget)
            }
            LoopKind::SortBy => sort_by_keys(results, self.budget),
            _ => Ok(Value::list(results.into_iter().map(|(_, result)| result))),
        }
    }
}

/// `||`, `&&`, `exists` and `all`. As CEL has it, one decisive operand outweighs an error in any other.
fn decide(decisive: bool, tests: impl Iterator<Item = Evaluated<bool>>) -> Evaluated {
    let mut first_error = None;
    for test in tests {
        match test {
            Ok(value) if value == decisive => return Ok(Value::bool(decisive)),
            Ok(_) => {}
            Err(EvaluationError::TooCostly) => return Err(EvaluationError::TooCostly),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error.map_or(Ok(Value::bool(!decisive)), Err)
}
