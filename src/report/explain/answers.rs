//! Answers "who set this?" for the field in focus, in one resource.

use std::rc::Rc;

use foldhash::HashMap;
use krm_fn::Resource;
use krm_fn::yaml::Node;

use super::field::Field;
use super::model::{FieldReport, Id, PatchRef};
use crate::report::shown::{Secrets, Shown};

/// A write at one place of the field, or inside it.
pub(super) struct Write {
    /// The field's pointer as the result spells it.
    pub place: String,
    pub line: PatchRef,
}

/// One place of the field, of which a `*` makes several.
struct Answer<'a> {
    pointer: &'a str,
    /// In the result.
    value: Option<&'a Node>,
    last_write: Option<&'a Write>,
}

/// `writes` are in order. `untraced` is asked for the line behind a value that none of them explains.
pub(super) fn reports(
    resource: &Resource,
    field: &Field<'_>,
    writes: &[Write],
    secrets: &Rc<Secrets>,
    untraced: impl Fn(&Node) -> Option<PatchRef>,
) -> Vec<FieldReport> {
    let report = |Answer { pointer, value, last_write }| FieldReport {
        resource: Id::from(resource),
        path: secrets.shown_path(pointer),
        value: value.map(|value| Shown::new(value, pointer, secrets)),
        set_by: last_write.map(|write| write.line.clone()).or_else(|| untraced(value?)),
    };
    let (inside, open): (Vec<_>, Vec<_>) =
        answers(field, writes).into_iter().partition(|answer| secrets.is_inside_value(answer.pointer));
    // The places inside a hidden value get one answer, as even their number is part of that value.
    let last: HashMap<_, _> = writes.iter().map(|write| (secrets.shown_path(&write.place), &write.line)).collect();
    let mut hidden: Vec<_> = inside.into_iter().map(report).collect();
    hidden.sort_by(|a, b| a.path.cmp(&b.path));
    hidden.dedup_by(|a, b| a.path == b.path);
    hidden.iter_mut().for_each(|report| report.set_by = last.get(&report.path).copied().cloned());
    open.into_iter().map(report).chain(hidden).collect()
}

/// The places that the result has, then those that were written and are gone.
fn answers<'a>(field: &'a Field<'_>, writes: &'a [Write]) -> Vec<Answer<'a>> {
    let writes = writes.iter().map(|write| (field.branch_of(&write.place), write));
    let mut last: HashMap<_, _> = writes.clone().collect();
    let present = field.values.iter().map(|(pointer, value)| Answer {
        pointer,
        value: Some(value),
        last_write: last.get(&field.branch_of(pointer)).copied(),
    });
    let mut answers: Vec<_> = present.collect();
    field.values.iter().for_each(|(pointer, _)| _ = last.remove(&field.branch_of(pointer)));
    let gone = writes.filter_map(|(branch, _)| last.remove(&branch));
    answers.extend(gone.map(|write| Answer { pointer: &write.place, value: None, last_write: Some(write) }));
    answers
}
