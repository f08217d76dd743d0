//! The words for faults in the fields of a config.

use super::Words;
use crate::config::API_VERSION;
use crate::nearest::near_miss;
use crate::patch::OPTIONS;
use crate::problem::ConfigFault;
use crate::report::Redactor;

pub(super) fn of(fault: &ConfigFault, redactor: Redactor) -> Words {
    match fault {
        ConfigFault::NoConfig => say!(
            "the input has no functionConfig, so there are no patches to apply",
            "give the function a config of kind `Patches`; for plain manifests run `krm-patch apply -c CONFIG`",
        ),
        ConfigFault::UnknownConfigKind { file, found } => {
            let stated = found.as_ref().filter(|id| !id.kind.is_empty());
            let found = stated.map(|id| format!(": it is a `{}` of `{}`", id.kind, id.api_version)).unwrap_or_default();
            say!(
                "{file} is not a config that krm-patch knows{found}",
                "start it with `apiVersion: {API_VERSION}` and `kind: Patches`, and list the patches under `spec.patches`"
            )
        }
        ConfigFault::UnknownField { name, nearest, known } => {
            let fix = match nearest.unwrap_or_default() {
                nearest if near_miss(name, [nearest]).is_some() => format!("write `{nearest}`"),
                _ if name == "apiVersion" && known.contains(&"group") => {
                    "write its two parts as `group` and `version`".to_owned()
                }
                _ if OPTIONS.contains(&name.as_str()) && known.contains(&"options") => {
                    format!("write it under `options`: `options: {{{name}: true}}`")
                }
                nearest => format!(
                    "check its indentation; the nearest is `{nearest}`, and the fields here are {}",
                    known.join(", ")
                ),
            };
            Words { summary: format!("unknown field {}", redactor.underlined(name)), fix }
        }
        ConfigFault::BadField { field, cause } => {
            say!("bad `{field}`: {cause}", "correct the value; `krm-patch schema` prints what each field takes")
        }
        ConfigFault::BlankField { field } if field == "patch" => say!(
            "the patch is empty; a template variable may be unset",
            "write the patch or, to switch it off, leave only a comment under `patch: |`"
        ),
        ConfigFault::BlankField { field } => say!(
            "`{field}` is blank; a template variable may be unset",
            "give it a value. Remove the field only if the patch should apply regardless of it"
        ),
        ConfigFault::UnsupportedField { name, kind } => say!(
            "krm-patch does not read `{name}` here in a `{kind}`",
            "move the patches to a config of kind `Patches`, which has that field"
        ),
        ConfigFault::ProviderIgnoresHeader { kind } => say!(
            "a provider's patch with no `target` applies to every resource, although its header names a kind",
            "add `target: {{kind: {kind}}}`, or `target: {{}}` for every resource"
        ),
        ConfigFault::Exclusive { first, second } => {
            say!("`{first}` and `{second}` cannot be used together", "keep one of them")
        }
        ConfigFault::MissingField { one_of } => {
            let fields = one_of.join("` or `");
            say!("`{fields}` is missing", "add it, or check its indentation")
        }
        ConfigFault::BadPattern { field, pattern } => say!(
            "`{field}: {pattern}` is not a regular expression",
            "write `.*` for any text, and put `\\` before a special character"
        ),
        ConfigFault::BadSelector { field, requirement } => say!(
            "`{requirement}` in `{field}` is not a label requirement",
            "write `key=value`, `key!=value`, `key in (a, b)`, `key notin (a, b)`, `key` or `!key`; a value is one word, and no pattern",
        ),
        ConfigFault::ParamWithoutValue => say!("a `--set` has no `=`", "write `--set NAME=VALUE`"),
        ConfigFault::UnknownParam { name, nearest } => Words {
            summary: format!("the config has no parameter `{name}` for `--set` to override"),
            fix: nearest
                .as_ref()
                .map_or("give it a default in `spec.params`".to_owned(), |nearest| format!("write `{nearest}`")),
        },
        ConfigFault::BadParam { name, wanted } => say!(
            "the parameter `{name}` takes {wanted}, as its default does",
            "correct the value after `--set`; for a parameter that takes any text, put its default in quotes"
        ),
        ConfigFault::UnusedMergeKeys { path } => say!(
            "no patch met a list at `{path}`, so this entry of `mergeKeys` was not used",
            "correct its path, with `*` for each list item on the way, or remove it"
        ),
    }
}
