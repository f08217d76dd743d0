//! The words for what the API server would reject.

use krm_fn::yaml::{Kind, Node};

use super::Words;
use crate::problem::{Basis, Fix, Misspelling, Reason, Rejection, ValidityFault};
use crate::report::Redactor;

pub(super) fn of(fault: &ValidityFault, redactor: Redactor) -> Words {
    match fault {
        ValidityFault::Rejected(rejection) => {
            let (answer, fix) = (answer(rejection, redactor), fix(rejection, redactor));
            let way_out = way_out(rejection.basis);
            say!("the API server would reject {answer}", "{fix}. {way_out}")
        }
        ValidityFault::MayBeRejected(rejection) => {
            let (answer, fix) = (answer(rejection, redactor), fix(rejection, redactor));
            say!(
                "unless a default applies, the API server would reject {answer}",
                "{fix}. OpenAPI v2 has no defaults: to be sure, list the CRD under `schemas`"
            )
        }
        ValidityFault::UnknownField { field, type_name, meant, basis } => {
            let fix = meant.as_ref().map_or_else(|| "check its spelling and indentation".to_owned(), correction);
            // A near miss of a real field is no secret.
            let is_known = matches!(meant, Some(Misspelling::Of(_) | Misspelling::BelongsAt(_)));
            let field = if is_known { format!("`{field}`") } else { redactor.field(field) };
            let way_out = way_out(*basis);
            say!("{type_name} has no field {field}", "{fix}. {way_out}")
        }
        ValidityFault::NewerField { field, type_name, basis: Basis::BundledSchema } => {
            let field = redactor.field(field);
            say!(
                "{type_name} has no field {field} in the bundled schemas; it is written all the same",
                "check its spelling and indentation, unless your cluster is newer"
            )
        }
        ValidityFault::NewerField { field, type_name, .. } => {
            let field = redactor.field(field);
            say!(
                "{type_name} has no field {field}, though the input has it too; it is written all the same",
                "check its spelling and indentation, in the resource and in the patch"
            )
        }
    }
}

/// As ``` `imagePullPolicy`: Unsupported value: `"always"`: supported values: … ```.
fn answer(rejection: &Rejection, redactor: Redactor) -> String {
    let Rejection { field, value, reason, detail, .. } = rejection;
    let subject = field.as_ref().map_or_else(|| "the resource".to_owned(), |field| redactor.field(field));
    let scalar = value.as_ref().filter(|value| value.kind().is_scalar()).map(|value| redactor.value(value.view()));
    let (class, value) = match reason {
        Reason::WrongType => {
            let found = value.as_ref().map_or(Kind::Null, Node::kind);
            let shown = scalar.filter(|_| found != Kind::Null).map(|value| format!(" ({value})")).unwrap_or_default();
            return format!("{subject}: it wants {detail} here, not {found}{shown}");
        }
        Reason::Required => ("Required value", None),
        Reason::Forbidden => ("Forbidden", None),
        Reason::Invalid | Reason::UnknownField => ("Invalid value", scalar),
        Reason::Unsupported => ("Unsupported value", scalar),
        Reason::Duplicate => ("Duplicate value", scalar),
        Reason::NotFound => ("Not found", scalar),
    };
    let detail = Some(detail.to_string()).filter(|detail| !detail.is_empty());
    [Some(subject), Some(class.to_owned()), value, detail].into_iter().flatten().collect::<Vec<_>>().join(": ")
}

fn fix(rejection: &Rejection, redactor: Redactor) -> String {
    let found = rejection.value.as_ref().map(Node::kind);
    let general = match (&rejection.fix, rejection.reason) {
        (Some(Fix::Advice(advice)), _) => advice,
        (Some(Fix::Field(meant)), _) => return correction(meant),
        (Some(Fix::Value(meant)), _) if meant.kind().is_scalar() && !redactor.hides_values => {
            let is_unquoted = found == Some(Kind::String) && meant.kind() != Kind::String;
            let spelling = meant.view().to_yaml();
            return format!("write `{}`{}", spelling.trim_end(), if is_unquoted { ", without quotes" } else { "" });
        }
        (_, Reason::WrongType) if rejection.detail == "a list" => "write a list, with a dash before each item",
        (_, Reason::WrongType) if found.is_some_and(Kind::is_scalar) => "write a value of that type",
        (_, Reason::WrongType) => "check the dashes and the indentation",
        (_, Reason::Required) => "set it",
        (_, Reason::Unsupported) => "write one of those values",
        (_, Reason::Forbidden) => "leave it out, or remove it with `null`",
        (_, Reason::Duplicate) => "change the item that is there, or give the new one another name",
        (_, Reason::NotFound) => "name one that exists, or add it",
        (_, Reason::Invalid | Reason::UnknownField) => "change the patch so that this holds",
    };
    general.to_owned()
}

fn correction(meant: &Misspelling) -> String {
    match meant {
        Misspelling::Of(meant) => format!("write `{meant}`"),
        Misspelling::BelongsAt(path) => format!("this kind has it at `{path}`; move it there"),
        Misspelling::Under(maps) => format!("move it under `{}`", maps.join("` or `")),
        Misspelling::Misplaced => "check its indentation, or leave it out".to_owned(),
    }
}

fn way_out(basis: Basis) -> &'static str {
    match basis {
        Basis::BundledSchema => "For a newer cluster, list its `schemas`; `allowInvalid` skips this check",
        Basis::OwnSchema | Basis::ServerRule => "The option `allowInvalid` skips this check",
    }
}
