//! Where our merge differs from Kubernetes' on purpose. A reason covers one place, and says what we must have there.

use serde_json::{Value, json};

use super::manifests::{Object, Shape, holds_directive};

const DELETED_IS_GONE: &str = "a deleted map is gone, where kubectl leaves {}";
const NEW_IS_CLEAN: &str =
    "a new or replacing value is written without nulls and directives, which kubectl keeps or trips over";
const NO_EMPTY_LABELS: &str = "removing a label where there are none adds nothing, where kubectl adds {}";
const ONE_OF_EITHER: &str = "one member of an either-or drops its rival";
const REFERENCES_FIRST: &str = "a variable stands after those that it uses";
const NEW_GOES_FIRST: &str = "a new item goes first, where kubectl under $setElementOrder lets a delete push it back";
const PROTOCOL_COUNTS: &str = "a port's protocol is a part of its key";
const PORT_NAME_COUNTS: &str = "a port's name tells which port is meant";

/// The four values at one place.
#[derive(Clone, Copy)]
pub struct Sides<'v> {
    pub base: Option<&'v Value>,
    pub patch: Option<&'v Value>,
    pub ours: Option<&'v Value>,
    pub theirs: Option<&'v Value>,
    /// The patch's `$setElementOrder` for this place.
    pub order: Option<&'v Value>,
}

impl<'v> Sides<'v> {
    fn map(self, step: impl Fn(&'v Value) -> Option<&'v Value>) -> Self {
        let [base, patch, ours, theirs] =
            [self.base, self.patch, self.ours, self.theirs].map(|side| side.and_then(&step));
        Self { base, patch, ours, theirs, order: None }
    }

    pub fn field(self, name: &str) -> Self {
        let order = self.patch.and_then(|map| map.get(format!("$setElementOrder/{name}")));
        Self { order, ..self.map(|map| map.get(name)) }
    }

    fn unexplained(self) -> String {
        let [base, patch, ours, theirs] = [self.base, self.patch, self.ours, self.theirs].map(|side| json!(side));
        format!("base:   {base}\npatch:  {patch}\nours:   {ours}\ntheirs: {theirs}")
    }
}

fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn is_marker(item: &Value) -> bool {
    item.as_object().is_some_and(|fields| fields.keys().eq(["$patch"]))
}

fn says(patch: &Value, word: &str) -> bool {
    patch["$patch"] == word || items(Some(patch)).contains(&json!({"$patch": word}))
}

/// What a patch makes of nothing.
fn cleaned(patch: &Value) -> Option<Value> {
    match patch {
        _ if patch.is_null() || says(patch, "delete") => None,
        Value::Object(fields) => {
            let data = fields.iter().filter(|(key, _)| !key.starts_with('$'));
            Some(data.filter_map(|(key, value)| Some((key, cleaned(value)?))).collect())
        }
        Value::Array(items) => Some(items.iter().filter(|item| !is_marker(item)).filter_map(cleaned).collect()),
        scalar => Some(scalar.clone()),
    }
}

/// The value without empty lists, and with each list that has references among its variables in a fixed order.
fn essence(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (key, essence(value))).filter(|(_, value)| !value.is_null()).collect()
        }
        Value::Array(items) if items.is_empty() => Value::Null,
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(essence).collect();
            if items.iter().any(is_reference) {
                items.sort_by_key(Value::to_string);
            }
            items.into()
        }
        scalar => scalar.clone(),
    }
}

fn removes_only_labels(shape: Shape, patch: &Value) -> bool {
    let is_labels = matches!(shape, Shape::Map(object) if object.field("tier").is_some());
    is_labels && *patch != json!({}) && cleaned(patch) == Some(json!({}))
}

fn is_reference(variable: &Value) -> bool {
    variable["value"].as_str().is_some_and(|value| value.contains("$("))
}

/// Adds the reason for each difference between the two results, or shows the first that has none.
pub fn explain(shape: Shape, sides: Sides<'_>, reasons: &mut Vec<&'static str>) -> Result<(), String> {
    let Sides { base, patch, ours, theirs, .. } = sides;
    let is_clean =
        |patch| essence(&json!(cleaned(patch))) == essence(&json!(ours)) && !ours.is_some_and(holds_directive);
    let reason = match (shape, patch) {
        _ if ours == theirs => return Ok(()),
        (_, Some(patch)) if says(patch, "delete") && ours.is_none() => DELETED_IS_GONE,
        (_, Some(patch)) if base.or(ours).is_none() && removes_only_labels(shape, patch) => NO_EMPTY_LABELS,
        (_, Some(patch)) if base.is_none() || says(patch, "replace") => {
            is_clean(patch).then_some(NEW_IS_CLEAN).ok_or_else(|| sides.unexplained())?
        }
        (Shape::Map(object), _) if ours.and(theirs).is_some() => return explain_map(object, sides, reasons),
        (Shape::Keyed(object), _) if ours.and(theirs).is_some() => return explain_list(object, sides, reasons),
        _ => return Err(sides.unexplained()),
    };
    reasons.push(reason);
    Ok(())
}

fn explain_map(object: &Object, sides: Sides<'_>, reasons: &mut Vec<&'static str>) -> Result<(), String> {
    let is_set = |name| sides.field(name).patch.and_then(cleaned).is_some();
    let has_choice = object.either.iter().any(|(name, _)| is_set(name));
    for name in [sides.ours, sides.theirs].iter().flatten().filter_map(|map| map.as_object()).flat_map(|map| map.keys())
    {
        let field = sides.field(name);
        let is_rival = has_choice && object.either.iter().any(|member| member.0 == name) && field.patch.is_none();
        match object.field(name) {
            _ if field.ours == field.theirs => {}
            _ if is_rival && field.ours.is_none() => reasons.push(ONE_OF_EITHER),
            Some(shape) if field.patch.is_some() || sides.patch.is_some_and(holds_directive) => {
                explain(shape, field, reasons)
                    .map_err(|fault| if field.patch.is_none() { sides.unexplained() } else { fault })?;
            }
            _ => return Err(sides.unexplained()),
        }
    }
    Ok(())
}

fn explain_list(object: &'static Object, sides: Sides<'_>, reasons: &mut Vec<&'static str>) -> Result<(), String> {
    let key = object.required[0].0;
    if let Some(reason) = object.field("protocol").and_then(|_| of_ports(key, sides)) {
        reasons.push(reason);
        return Ok(());
    }
    let [mut ours, mut theirs] =
        [sides.ours, sides.theirs].map(|list| items(list).iter().map(|item| &item[key]).collect::<Vec<_>>());
    if ours != theirs && items(sides.ours).iter().any(is_reference) {
        reasons.push(REFERENCES_FIRST);
        [&mut ours, &mut theirs].into_iter().for_each(|keys| keys.sort_by_key(|key| key.to_string()));
    }
    if ours != theirs && is_placed_by_accident(key, sides) {
        reasons.push(NEW_GOES_FIRST);
        // The listed items keep their order among themselves, and so do the others.
        let is_listed = |wanted: &&Value| items(sides.order).iter().any(|entry| entry[key] == **wanted);
        [&mut ours, &mut theirs].into_iter().for_each(|keys| keys.sort_by_key(is_listed));
    }
    if ours != theirs {
        return Err(sides.unexplained());
    }
    ours.into_iter().try_for_each(|wanted| {
        explain(
            Shape::Map(object),
            sides.map(|list| items(Some(list)).iter().find(|item| item[key] == *wanted)),
            reasons,
        )
    })
}

/// Whether a patch with a `$setElementOrder` both deletes and adds. kubectl then takes the new item for an old one.
fn is_placed_by_accident(key: &str, sides: Sides<'_>) -> bool {
    let is_old = |item: &Value| items(sides.base).iter().any(|old| old[key] == item[key]);
    let (deletes, others): (Vec<_>, Vec<_>) = items(sides.patch).iter().partition(|item| says(item, "delete"));
    sides.order.is_some() && deletes.into_iter().any(is_old) && !others.into_iter().all(is_old)
}

/// kubectl matches ports by number alone.
fn of_ports(key: &str, sides: Sides<'_>) -> Option<&'static str> {
    let protocol = |port: &'_ Value| port["protocol"].as_str().unwrap_or("TCP").to_owned();
    let ports = || items(sides.base).iter().chain(items(sides.patch));
    let mut pairs = items(sides.patch).iter().flat_map(|stated| ports().map(move |other| (stated, other)));
    pairs.find_map(|(stated, other)| {
        let (has_name, has_number) =
            (stated["name"].is_string() && stated["name"] == other["name"], stated[key] == other[key]);
        let is_renamed = stated["name"].is_string() && other["name"].is_string() && !has_name;
        let is_other_protocol = has_number && protocol(stated) != protocol(other);
        if is_other_protocol && (stated["protocol"].is_string() || is_renamed) {
            Some(PROTOCOL_COUNTS)
        } else {
            (has_name && !has_number).then_some(PORT_NAME_COUNTS)
        }
    })
}

/// Why we alone refuse, by the code of the error.
pub fn of_our_refusal(code: &str) -> Option<&'static str> {
    match code {
        "item-fits-several" => Some("a port that fits several by name is refused"),
        "empty-list-changes-nothing" => Some("`[]` in a list that merges is refused, where kubectl ignores it"),
        "variable-used-too-early" => Some("a variable that stands before one that it uses is refused"),
        _ => None,
    }
}
