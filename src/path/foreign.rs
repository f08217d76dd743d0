//! Selectors as other tools spell them. Read as keys they would match nothing, which `optional` would hide.

/// The steps that a step which matches nothing was probably meant to be.
pub(crate) fn our_spelling(step: &str) -> Option<Vec<String>> {
    if let Some(prefix) = step.strip_suffix('*').filter(|prefix| !prefix.is_empty() && !prefix.contains(['*', '['])) {
        return Some(vec![match prefix.split_once('=').filter(|(field, _)| is_field(field)) {
            Some((field, start)) => format!("[{field}^={start}]"),
            None => format!("[^={prefix}]"),
        }]);
    }
    let Some((list, inside)) = step.strip_suffix(']').and_then(|step| step.split_once('[')) else {
        // BOSH and go-patch write `name=app`.
        return step.split_once('=').filter(|(field, _)| is_field(field)).map(|_| vec![format!("[{step}]")]);
    };
    let is_position = matches!(inside, "*" | "-") || inside.parse::<isize>().is_ok();
    let item = if is_position { inside.to_owned() } else { selector(inside)? };
    match list {
        "" => (item != step).then(|| vec![item]),
        _ => is_field(list).then(|| vec![list.to_owned(), item]),
    }
}

/// From `a=x,b=y`, `name:x`, `name=="x"`, `name=web*` or JSONPath's `?(@.name=="x")`.
fn selector(inside: &str) -> Option<String> {
    let inside = inside.strip_prefix("?(").and_then(|filter| filter.strip_suffix(')')).unwrap_or(inside);
    let condition = |text: &str| {
        let text = text.trim().trim_start_matches("@.");
        let (field, value) = text.split_once('=').or_else(|| text.split_once(':'))?;
        let (field, value) = (field.trim(), value.trim_start_matches('=').trim().trim_matches(['"', '\'']));
        is_field(field.trim_end_matches(['^', '!'])).then(|| {
            match value.strip_suffix('*').filter(|_| is_field(field)) {
                Some(start) if !start.is_empty() => format!("[{field}^={start}]"),
                _ => format!("[{field}={value}]"),
            }
        })
    };
    let several = inside.split([',', '&']).filter(|part| !part.is_empty()).map(condition).collect::<Option<String>>();
    several.or_else(|| condition(inside)).filter(|_| !inside.contains("]["))
}

fn is_field(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_tools_selectors_become_ours() {
        for (step, ours) in [
            ("[a=x,b=y]", Some("[a=x][b=y]")),
            ("[a=x && b=y]", Some("[a=x][b=y]")),
            ("[name:x]", Some("[name=x]")),
            ("[name==\"x\"]", Some("[name=x]")),
            ("[?(@.name=='x')]", Some("[name=x]")),
            ("[name=web*]", Some("[name^=web]")),
            ("name=x", Some("[name=x]")),
            ("meta.helm.sh/*", Some("[^=meta.helm.sh/]")),
            ("containers[0]", Some("containers/0")),
            ("containers[name=app]", Some("containers/[name=app]")),
            ("[*]", Some("*")),
            ("[name=x]", None),
            ("[name=a,b]", None),
            ("[image=shop:1]", None),
            ("[=--set=a=1,b=2]", None),
            ("[a=x][b=y]", None),
            ("name", None),
            ("*", None),
        ] {
            assert_eq!(our_spelling(step).map(|steps| steps.join("/")).as_deref(), ours, "{step}");
        }
    }
}
