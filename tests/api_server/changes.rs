//! Random changes to a resource, as JSON patches. They know nothing of the rules: the server says which are mistakes.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::corpus::group_of;
use crate::values;

/// A value in a resource.
pub struct Field<'a> {
    pub pointer: String,
    /// The kind, then the keys that lead here. List indexes are left out.
    keys: Vec<&'a str>,
    pub value: &'a Value,
    parent: &'a Value,
}

impl Field<'_> {
    fn parent_pointer(&self) -> &str {
        self.pointer.rsplit_once('/').map_or("", |(parent, _)| parent)
    }

    /// Fields with the same context mostly have the same type, such as the `env` of any container.
    fn context(&self, resource: &Value) -> String {
        let group = Some(group_of(resource)).filter(|group| group.contains('.')).unwrap_or_default();
        let last_keys = self.keys[self.keys.len().saturating_sub(2)..].join("/");
        format!("{group}/{last_keys}{}", if self.parent.is_array() { "/*" } else { "" })
    }
}

fn child_pointer(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Every value but `apiVersion` and `kind`, the resource itself included.
pub fn fields_of(resource: &Value) -> Vec<Field<'_>> {
    let keys = vec![resource["kind"].as_str().unwrap()];
    let mut pending = vec![Field { pointer: String::new(), keys, value: resource, parent: &Value::Null }];
    let mut fields = Vec::new();
    while let Some(field) = pending.pop() {
        let parent = field.value;
        for (key, value) in parent.as_object().into_iter().flatten() {
            let keys = [&field.keys[..], &[key.as_str()]].concat();
            pending.push(Field { pointer: child_pointer(&field.pointer, key), keys, value, parent });
        }
        for (index, value) in parent.as_array().into_iter().flatten().enumerate() {
            pending.push(Field {
                pointer: format!("{}/{index}", field.pointer),
                keys: field.keys.clone(),
                value,
                parent,
            });
        }
        if !matches!(field.pointer.as_str(), "/apiVersion" | "/kind") {
            fields.push(field);
        }
    }
    fields
}

#[derive(Clone, Copy, Debug)]
pub enum ChangeKind {
    /// A value is quoted, unquoted, put in a list or taken out of one.
    Type,
    Case,
    Unit,
    /// A string gets characters or a length that names often may not have.
    Name,
    Range,
    Remove,
    DuplicateItem,
    /// A list item's field takes the value that another item has.
    SiblingValue,
    /// A small step: a name gets a suffix, a number grows, a boolean flips. References may be left dangling.
    Edit,
    /// A value, a field or an item from the same context in another resource. This also breaks either-ors.
    BorrowValue,
    BorrowField,
    BorrowItem,
    /// A new label, annotation or data key.
    NewKey,
    MisspeltField,
    /// A field is indented one level too little.
    MisplacedField,
}

/// Each kind of change, and its share of the cases.
const WEIGHTS: &[(ChangeKind, usize)] = &[
    (ChangeKind::Type, 2),
    (ChangeKind::Case, 2),
    (ChangeKind::Unit, 1),
    (ChangeKind::Name, 3),
    (ChangeKind::Range, 2),
    (ChangeKind::Remove, 3),
    (ChangeKind::DuplicateItem, 1),
    (ChangeKind::SiblingValue, 1),
    (ChangeKind::Edit, 3),
    (ChangeKind::BorrowValue, 2),
    (ChangeKind::BorrowField, 4),
    (ChangeKind::BorrowItem, 1),
    (ChangeKind::NewKey, 1),
    (ChangeKind::MisspeltField, 1),
    (ChangeKind::MisplacedField, 1),
];

pub struct Change<'a> {
    pub kind: ChangeKind,
    pub resource: &'a Value,
    pub operations: Value,
}

impl Change<'_> {
    /// The resource with the change made literally, by another implementation of JSON patches.
    pub fn result(&self) -> Value {
        let operations: json_patch::Patch = serde_json::from_value(self.operations.clone()).unwrap();
        let mut result = self.resource.clone();
        json_patch::patch(&mut result, &operations).unwrap();
        result
    }
}

pub struct Generator<'a> {
    resources: &'a [Value],
    /// The values that each context has, in any resource.
    donors: HashMap<String, Vec<&'a Value>>,
}

impl<'a> Generator<'a> {
    pub fn new(resources: &'a [Value]) -> Self {
        let mut donors = HashMap::<_, Vec<_>>::new();
        for resource in resources {
            for field in fields_of(resource) {
                donors.entry(field.context(resource)).or_default().push(field.value);
            }
        }
        Self { resources, donors }
    }

    /// Draws a kind of change, then a resource that it fits, then a field.
    pub fn draw(&self, rng: &mut Rng) -> Change<'a> {
        let kinds: Vec<_> = WEIGHTS.iter().flat_map(|&(kind, weight)| [kind].repeat(weight)).collect();
        loop {
            let kind = *rng.choice(&kinds).unwrap();
            for _ in 0..100 {
                let resource = rng.choice(self.resources).unwrap();
                let mut fields = fields_of(resource);
                rng.shuffle(&mut fields);
                if let Some(operations) = fields.iter().find_map(|field| self.operations(kind, resource, field, rng)) {
                    return Change { kind, resource, operations };
                }
            }
        }
    }

    fn operations(&self, kind: ChangeKind, resource: &Value, field: &Field<'_>, rng: &mut Rng) -> Option<Value> {
        let Field { pointer, value, parent, .. } = field;
        let replace = |new: Value| (new != **value).then(|| json!([{"op": "replace", "path": pointer, "value": new}]));
        let add = |key: &str, new: &Value| {
            let operation = json!({"op": "add", "path": child_pointer(pointer, key), "value": new});
            value.get(key).is_none().then(|| json!([operation]))
        };
        let donor = |rng: &mut Rng| rng.choice(&self.donors[&field.context(resource)]).copied();
        let key = *field.keys.last()?;
        let is_movable = field.keys.len() > 1 && pointer != "/metadata";
        let move_to = |path: String| {
            let is_free = is_movable && parent.is_object() && resource.pointer(&path).is_none();
            is_free.then(|| json!([{"op": "remove", "path": pointer}, {"op": "add", "path": path, "value": value}]))
        };
        match kind {
            ChangeKind::Type => replace(values::with_other_type(value, rng).filter(|_| is_movable)?),
            ChangeKind::Case => replace(values::with_other_case(value.as_str()?, rng).into()),
            ChangeKind::Unit => replace(values::with_other_unit(value.as_str()?, rng)?.into()),
            ChangeKind::Name => replace(values::odd_name(value.as_str()?, rng).into()),
            ChangeKind::Range => replace(value.is_number().then(|| values::odd_number(rng))?),
            ChangeKind::Edit => replace(values::edited(value, rng)?),
            ChangeKind::Remove => is_movable.then(|| json!([{"op": "remove", "path": pointer}])),
            ChangeKind::DuplicateItem => add("-", rng.choice(value.as_array()?)?),
            ChangeKind::SiblingValue => {
                let (list, _) = field.parent_pointer().rsplit_once('/')?;
                let sibling = rng.choice(resource.pointer(list)?.as_array()?)?;
                replace(sibling.get(key).filter(|other| values::is_scalar(other))?.clone())
            }
            ChangeKind::BorrowValue => {
                replace(donor(rng).filter(|other| values::is_scalar(other) && values::is_scalar(value))?.clone())
            }
            ChangeKind::BorrowField => {
                let absent = donor(rng)?.as_object()?.iter().filter(|(key, _)| value.get(key).is_none());
                let (key, new) = rng.choice(absent.collect::<Vec<_>>()).filter(|_| value.is_object())?;
                add(key, new)
            }
            ChangeKind::BorrowItem => {
                let items = donor(rng)?.as_array().filter(|_| value.is_array())?;
                add("-", rng.choice(items)?)
            }
            ChangeKind::NewKey => {
                let is_free_form = ["labels", "annotations", "matchLabels", "nodeSelector", "data"].contains(&key);
                let (key, new) = (is_free_form && value.is_object()).then(|| values::new_entry(rng))?;
                add(key, &new.into())
            }
            ChangeKind::MisspeltField => move_to(child_pointer(field.parent_pointer(), &values::misspelt(key, rng)?)),
            ChangeKind::MisplacedField => {
                let outer = std::iter::successors(Some(field.parent_pointer()), |at| Some(at.rsplit_once('/')?.0));
                let map = outer.skip(1).find(|at| resource.pointer(at).is_some_and(Value::is_object))?;
                move_to(child_pointer(map, key))
            }
        }
    }
}
