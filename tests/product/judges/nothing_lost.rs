//! A patch that asks for no removal stops the run, or leaves every key and every item of the input in the output.
//!
//! This states what may change in its own words, by brute force, and shares no code with the rule of loss.

use fastrand::Rng;
use krm_fn::ResourceList;
use krm_patch::Plan;
use krm_patch::config::API_VERSION;
use serde_json::{Value, json};

use super::manifests::{BUILT_IN, CUSTOM};
use super::trial::{Verdict, cases, conclude, custom_resource, escaped, one_in, pick};

const KEPT: &str = "everything is kept";

/// An item is the same item if one of these is.
const NAMING_FIELDS: &[&str] = &["name", "host", "key", "mountPath", "port", "containerPort", "uid"];
/// Setting one of a group may drop another.
const ALTERNATIVES: &[&[&str]] =
    &[&["value", "valueFrom"], &["secretKeyRef", "configMapKeyRef"], &["emptyDir", "configMap"]];
const COMMAND_LINES: &[&str] = &["command", "args", "extraArgs"];
const SINGLE_VALUED: &[&str] = &["hosts", "values"];

#[derive(Clone, Copy)]
struct Judge {
    /// A directive inside the only item of a list pairs it with the only one there.
    has_directive: bool,
}

impl Judge {
    fn is_kept(self, old: &Value, new: &Value, field: &str) -> bool {
        match old {
            Value::Object(fields) => fields.iter().all(|(key, old)| match new.get(key) {
                Some(new) => self.is_kept(old, new, key),
                None => ALTERNATIVES
                    .iter()
                    .any(|group| group.contains(&key.as_str()) && group.iter().any(|it| new.get(it).is_some())),
            }),
            Value::Array(old) => {
                let new = new.as_array().map_or(&[][..], Vec::as_slice);
                let is_other_program = field == "command" && !new.is_empty() && old.first() != new.first();
                let is_swap = SINGLE_VALUED.contains(&field)
                    && matches!((&old[..], new), ([a], [b]) if is_scalar(a) && is_scalar(b));
                let are_lone_maps = matches!((&old[..], new), ([Value::Object(_)], [Value::Object(_)]));
                let is_merged = self.has_directive && are_lone_maps && self.is_kept(&old[0], &new[0], "");
                is_other_program
                    || is_swap
                    || is_merged
                    || each_has_own(old, new, &|old, new| self.is_same_item(old, new, field))
            }
            Value::String(text) if text.lines().count() > 1 => {
                self.is_text_kept(text, new.as_str().unwrap_or_default())
            }
            _ => true,
        }
    }

    fn is_same_item(self, old: &Value, new: &Value, field: &str) -> bool {
        let flag_name = |item: &Value| {
            item.as_str()
                .filter(|it| it.starts_with('-') || it.contains('='))
                .map(|it| it.split('=').next().unwrap().to_owned())
        };
        let has_same_name = NAMING_FIELDS.iter().any(|name| old.get(name).is_some_and(|it| new.get(name) == Some(it)));
        let is_other_word =
            COMMAND_LINES.contains(&field) && [old, new].iter().all(|it| is_scalar(it) && flag_name(it).is_none());
        holds(new, old)
            || (flag_name(old).is_some() && flag_name(old) == flag_name(new))
            || ((has_same_name || is_other_word) && self.is_kept(old, new, ""))
    }

    fn is_text_kept(self, old: &str, new: &str) -> bool {
        let data = |text| serde_norway::from_str::<Value>(text).ok().filter(|data| !is_scalar(data));
        match (data(old), data(new)) {
            (Some(old), Some(new)) => self.is_kept(&old, &new, ""),
            _ => old.lines().filter(|line| !new.lines().any(|kept| kept == *line)).count() * 2 <= old.lines().count(),
        }
    }

    /// The innermost pair of values in which something is lost.
    fn first_loss(self, old: &Value, new: &Value) -> String {
        let fields =
            old.as_object().into_iter().flatten().filter_map(|(key, old)| Some((key.as_str(), old, new.get(key)?)));
        let namesake =
            |old: &Value| new.as_array()?.iter().find(|new| old.get("image").is_some() && new["name"] == old["name"]);
        let containers = old.as_array().into_iter().flatten().filter_map(|old| Some(("", old, namesake(old)?)));
        let inner = fields.chain(containers).find(|(key, old, new)| !self.is_kept(old, new, key));
        inner.map_or_else(|| format!("{old} became {new}"), |(_, old, new)| self.first_loss(old, new))
    }
}

fn holds(new: &Value, old: &Value) -> bool {
    match (old, new) {
        (Value::Object(fields), _) => fields.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old))),
        (Value::Array(old), Value::Array(new)) => each_has_own(old, new, &|old, new| holds(new, old)),
        _ => old == new || old.to_string().trim_matches('"') == new.to_string().trim_matches('"'),
    }
}

/// Whether each old item can be given a new one of its own.
fn each_has_own(old: &[Value], new: &[Value], fits: &dyn Fn(&Value, &Value) -> bool) -> bool {
    let Some((first, rest)) = old.split_first() else { return true };
    (0..new.len())
        .any(|index| fits(first, &new[index]) && each_has_own(rest, &[&new[..index], &new[index + 1..]].concat(), fits))
}

fn is_scalar(value: &Value) -> bool {
    !value.is_object() && !value.is_array()
}

const KEYS: &[&str] = &[
    "a",
    "b",
    "name",
    "host",
    "key",
    "args",
    "extraArgs",
    "command",
    "hosts",
    "values",
    "rules",
    "tolerations",
    "env",
];
const SCALARS: &[&str] = &[
    "p",
    "q",
    "r",
    "-v",
    "--n=1",
    "--n=2",
    "--m",
    "S=1",
    "S=2",
    "T=1",
    "p p\nq q\nr r\n",
    "p p\ns s\n",
    "a: 1\nb: [p]\n",
    "a: 2\nb: [q]\n",
];

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 1 } else { 4 }) {
        0 => pick(rng, SCALARS).into(),
        1 => (0..rng.usize(1..4)).map(|_| Value::from(pick(rng, SCALARS))).collect(),
        2 => (0..rng.usize(1..4)).map(|_| map(rng, depth - 1)).collect(),
        _ => map(rng, depth - 1),
    }
}

fn map(rng: &mut Rng, depth: usize) -> Value {
    let field = |rng: &mut Rng| match pick(rng, KEYS) {
        key if NAMING_FIELDS.contains(&key) => (key, pick(rng, &["p", "q", "r"]).into()),
        key => (key, value(rng, depth)),
    };
    (0..rng.usize(1..4)).map(|_| field(rng)).collect()
}

fn most_of<T>(rng: &mut Rng, all: impl IntoIterator<Item = T>) -> Vec<T> {
    all.into_iter().filter(|_| !one_in(rng, 10)).collect()
}

/// What a user might write who restates a value, and forgets or changes a little.
fn restated(rng: &mut Rng, old: &Value, directives: &[&str]) -> Value {
    let mut new = match old {
        _ if one_in(rng, 25) => return value(rng, 1),
        Value::Object(fields) => {
            most_of(rng, fields).into_iter().map(|(key, old)| (key, restated(rng, old, directives))).collect()
        }
        Value::Array(items) => most_of(rng, items).into_iter().map(|old| restated(rng, old, directives)).collect(),
        _ => return if one_in(rng, 6) { pick(rng, SCALARS).into() } else { old.clone() },
    };
    if let Value::Array(items) = &mut new {
        if items.is_empty() || one_in(rng, 4) {
            items.insert(rng.usize(..=items.len()), if old[0].is_object() { map(rng, 1) } else { value(rng, 0) });
        }
        items.extend(rng.choice(directives).filter(|_| one_in(rng, 4)).map(|directive| json!({"$patch": directive})));
    }
    new
}

/// A pointer to a key or an item in `spec`.
fn pointer(rng: &mut Rng, resource: &Value) -> String {
    let mut pointer = "/spec".to_owned();
    loop {
        let step = match resource.pointer(&pointer).unwrap() {
            Value::Object(fields) => rng.choice(fields.keys().collect::<Vec<_>>()).cloned(),
            Value::Array(items) => rng.choice(0..items.len()).map(|index| index.to_string()),
            _ => None,
        };
        match step {
            Some(step) if pointer == "/spec" || !one_in(rng, 3) => pointer = format!("{pointer}/{step}"),
            _ => return pointer,
        }
    }
}

/// `[]` asks for a removal.
fn without_empty_lists(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, value| *value != json!([]));
        fields.values_mut().for_each(without_empty_lists);
    }
    value.as_array_mut().into_iter().flatten().for_each(without_empty_lists);
}

/// The output, or the first message.
fn run(patch: &str, resource: &Value) -> Result<Value, String> {
    let spec = json!({"options": {"allowInvalid": true}, "patches": [{"patch": patch}]});
    let plan =
        Plan::parse("patches.yaml", &escaped(&json!({"apiVersion": API_VERSION, "kind": "Patches", "spec": spec})));
    match plan.apply(ResourceList::parse(escaped(resource)).unwrap().items) {
        Ok(run) => Ok(run.into_resources()[0].root.view().deserialize().unwrap()),
        Err(error)
            if error.problems.iter().all(|problem| !problem.is_error() || problem.code().ends_with("would-lose")) =>
        {
            Err(error.problems[0].to_string())
        }
        Err(_) => Err(String::new()),
    }
}

fn judge(patch: &Value, resource: &Value) -> Verdict {
    // An operation names the items that it goes through, so only what is around its end is judged.
    let around = patch[0]["path"].as_str().and_then(|path| path.rsplit_once('/')).map_or("", |(parent, _)| parent);
    let check = |output: Value, patch: &str, verdict| {
        let judge = Judge { has_directive: patch.contains("$patch") };
        let (old, new) = (resource.pointer(around).unwrap(), output.pointer(around).unwrap());
        match judge.is_kept(old, new, "") {
            true => Ok(verdict),
            false => Err(format!("{}\nby {patch:?}\non {resource}", judge.first_loss(old, new))),
        }
    };
    let text = serde_norway::to_string(patch).unwrap();
    let message = match run(&text, resource) {
        Ok(output) => return check(output, &text, KEPT),
        Err(message) => message,
    };
    let corrected = message.split_once("\n  corrected patch:\n").or(message.split_once("\n  corrected operation:\n"));
    let Some((_, corrected)) = corrected.map(|(before, corrected)| (before, format!("{corrected}\n"))) else {
        return Ok("the run stops");
    };
    match run(&corrected, resource) {
        Ok(output) => check(output, &corrected, "the run stops, and its correction keeps everything"),
        // A correction mends the problem that it is printed with, and others only where it can.
        Err(next) if next.lines().take(2).ne(message.lines().take(2)) => {
            Ok("the run stops, and once corrected stops at another problem")
        }
        Err(_) => Err(format!("{text}on {resource}\nis refused again after its correction:\n{message}")),
    }
}

#[test]
fn a_patch_that_asks_for_no_removal_loses_nothing() {
    let verdicts = cases(600, 100_000).map(|mut rng| {
        let resource = custom_resource(map(&mut rng, 3));
        let path = pointer(&mut rng, &resource);
        let old = resource.pointer(&path).unwrap();
        match rng.usize(..8) {
            0 | 1 => {
                let kinds = pick(&mut rng, &[BUILT_IN, CUSTOM]);
                let kind = rng.choice(kinds).unwrap();
                let (resource, mut patch) = (kind.resource(&mut rng, "web"), kind.resource(&mut rng, "web"));
                without_empty_lists(&mut patch);
                judge(&patch, &resource)
            }
            2 => judge(&json!([{"op": "add", "path": path, "value": restated(&mut rng, old, &[])}]), &resource),
            3 => judge(&json!([{"op": "copy", "path": path, "from": pointer(&mut rng, &resource)}]), &resource),
            _ => judge(
                &json!({"spec": restated(&mut rng, &resource["spec"], &["merge", "append", "prepend"])}),
                &resource,
            ),
        }
    });
    conclude("nothing is lost", KEPT, verdicts);
}
