//! The words for faults in `when` and `$expr`.

use super::Words;
use crate::problem::ExpressionFault;
use crate::report::Redactor;

pub(super) fn of(fault: &ExpressionFault, redactor: Redactor) -> Words {
    match fault {
        ExpressionFault::NotText => say!(
            "an expression must be a string",
            "put the expression in quotes, as YAML needs for one that starts with a bracket or holds `: `"
        ),
        ExpressionFault::NotAlone => say!(
            "`$expr` stands for a whole value, so it must be the only key of its map",
            "put an expression that holds a comma in quotes; to write `$expr` as data, use `type: merge`"
        ),
        ExpressionFault::Invalid { text, error } => {
            const SHOWN_CHARACTERS: usize = 24;
            let (before, rest) = text.view().text().split_at_checked(error.offset).unwrap_or_default();
            let (column, fix) = (before.chars().count() + 1, error.fix());
            let place = match rest.trim_end() {
                _ if redactor.hides_values => String::new(),
                "" => ", its end".to_owned(),
                rest => format!(", before `{}`", String::from_iter(rest.chars().take(SHOWN_CHARACTERS))),
            };
            // A value whose quotes were forgotten is read as the name of a variable.
            let error = if redactor.hides_values { "the text is not valid CEL".to_owned() } else { error.to_string() };
            say!("{error}, at character {column} of the expression{place}", "{fix}")
        }
        ExpressionFault::Failed(error) => {
            let fix = error.fix();
            say!("the expression fails: {error}", "{fix}")
        }
    }
}
