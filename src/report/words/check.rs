//! The words for what `check` finds. Each fix must work in stock kustomize.

use super::Words;
use crate::problem::{CheckFault, Fault, Need, Note, Problem, SkipReason};
use crate::report::Redactor;

/// The faults whose usual fix names nothing that only krm-patch understands.
const PORTABLE_FIXES: [&str; 11] = [
    "blank-key",
    "removes-typo",
    "container-without-image",
    "item-lacks-key",
    "nothing-to-delete",
    "duplicate-in-patch",
    "repeated-key",
    "ambiguous-boolean",
    "bad-pointer",
    "unescaped-slash",
    "syntax",
];

pub(super) fn of(fault: &CheckFault, problem: &Problem, redactor: Redactor) -> Words {
    let inner = |fault: &Fault| super::of(&Problem { fault: fault.clone(), ..problem.clone() }, redactor);
    let code = problem.fault.code();
    let if_meant = format!("if this is meant, add the comment `# krm-patch: allow {code}`");
    match fault {
        CheckFault::Dropped { lost, cause } => {
            let (names, cause) = (redactor.names(lost), cause.as_deref());
            let summary = match cause.map(inner) {
                Some(cause) if lost.count == 0 => cause.summary,
                Some(cause) => format!("kustomize drops {names}: {}", cause.summary),
                None => format!("kustomize drops {names}, which the patch does not ask to remove"),
            };
            let portable = cause.filter(|cause| PORTABLE_FIXES.contains(&cause.code()));
            let fix = portable.map_or("add and edit single items with a JSON patch".to_owned(), |it| inner(it).fix);
            say!("{summary}", "{fix}; {if_meant}")
        }
        CheckFault::DirectiveWritten { directive } => {
            let directive = redactor.name(directive);
            say!(
                "kustomize does not act on {directive} here, and writes it into the resource as data",
                "say it with a JSON patch"
            )
        }
        CheckFault::PatchFails { said } => {
            let said =
                said.as_deref().filter(|_| !redactor.hides_values).map(|it| format!(": {it}")).unwrap_or_default();
            say!("kustomize cannot apply this patch, so the build fails{said}", "correct the patch, or remove it")
        }
        CheckFault::PatchLacksName => say!(
            "this patch has no `metadata.name`, so the build fails",
            "add the resource's name; with a `target`, any name will do"
        ),
        CheckFault::Ignored => {
            say!("kustomize ignores this part of the patch", "make the change with a JSON patch")
        }
        CheckFault::Kept => {
            say!("kustomize keeps this value, which the patch should remove", "remove it with a JSON patch")
        }
        CheckFault::ValueDiffers { meant, real } => {
            let real = redactor.value(real.view());
            let meant = meant.as_ref().map_or("nothing".to_owned(), |meant| redactor.value(meant.view()));
            say!(
                "kustomize writes {real} here, where the patch asks for {meant}",
                "set it with a JSON patch; {if_meant}"
            )
        }
        CheckFault::InitContainersReordered => say!(
            "kustomize moves the init containers that the patch names to the front, so they run in another order",
            "edit them in place with a JSON patch; {if_meant}"
        ),
        CheckFault::VariableMovedUp { variable } => {
            let variable = redactor.name(variable);
            say!(
                "kustomize puts {variable} before a variable that it uses, so that its `$(...)` is not expanded",
                "edit or append it with a JSON patch"
            )
        }
        CheckFault::ChangesNothing => say!("this patch changes nothing", "remove it; {if_meant}"),
        CheckFault::Shared(fault) => {
            let Words { summary, fix } = inner(fault);
            match fault.as_ref() {
                // The last sentence offers our options.
                Fault::Validity(_) => {
                    Words { summary, fix: fix.rsplit_once(". ").map_or(&*fix, |(own, _)| own).to_owned() }
                }
                _ if PORTABLE_FIXES.contains(&code) => Words { summary, fix },
                Fault::Target(_) => say!("{summary}", "correct the target, or remove the patch; {if_meant}"),
                _ => say!("{summary}", "correct the patch; {if_meant}"),
            }
        }
        CheckFault::StaleExport { folder, still_builds } => {
            let effect = if *still_builds { "no longer gives what its config does" } else { "fails the build" };
            say!("the export in `{folder}` {effect}", "run `krm-patch export --refresh`")
        }
        CheckFault::BothFail(fault) => {
            let Words { summary, fix } = inner(fault);
            let fix = match code {
                "file-not-found" => "correct the path, which starts at the kustomization's folder, or remove the entry",
                _ if PORTABLE_FIXES.contains(&code) => &fix,
                _ => "correct the patch, or remove it",
            };
            say!("the build fails: {summary}", "{fix}")
        }
        CheckFault::MergedBadly(fault) => {
            let summary = inner(fault).summary;
            say!("{summary}", "the cause is how kustomize applies the patch, so make the change with a JSON patch")
        }
        CheckFault::FunctionUnguarded => say!(
            "a build without `--enable-exec` skips this function silently, and gives unpatched resources",
            "add the guard `krm-patch-needs--enable-exec` that docs/kustomize.md shows, so that such a build fails"
        ),
        CheckFault::NothingChecked { folder } => say!(
            "no kustomization in `{folder}` could be checked",
            "name a folder that holds one, or remove the reasons for which they are skipped"
        ),
        CheckFault::NoPreview { folder, reason } => {
            let reason = skip_reason(reason);
            say!(
                "`{folder}` cannot be built up to its patches: {reason}",
                "name a kustomization that builds, or a config with `-c`"
            )
        }
        CheckFault::NoPatches { folder } => say!(
            "`{folder}` has no patches of its own, and lists no krm-patch config",
            "name the kustomization that has them, or a config with `-c`"
        ),
        CheckFault::BadBaseline { file, line } => say!(
            "`{file}` is not a baseline, or is damaged at line {line}",
            "name another file or, to accept today's findings, delete it and run the command again"
        ),
    }
}

pub(crate) fn note(note: &Note) -> String {
    match note {
        Note::ImageMarker { line } => format!(
            "Flux's image automation updates line {line} of the patch file, and cannot update an inline patch. Keep the file and that line, and move only the part named here to a JSON patch"
        ),
        Note::AddEmpties => "this patch uses `op: add` with an empty value. If it is meant to empty the list or map, write `op: replace`. If it is only meant to create a missing one, remove the operation".to_owned(),
        Note::NothingElse => "the patch changes nothing else. Remove it or, if it is meant to remove something, say so with `op: remove` in a JSON patch".to_owned(),
        Note::MisspeltAllow { written, code } => format!("a comment allows `{written}`, which is no code. Write `{code}`"),
    }
}

/// Why something is not checked, as the rest of a sentence.
pub(crate) fn skip_reason(reason: &SkipReason) -> String {
    match reason {
        SkipReason::Needs { need, folder } => {
            let subject = folder.as_ref().map_or("it".to_owned(), |folder| format!("`{folder}`"));
            match need {
                Need::Remote => format!("{subject} has a remote base or file; `--enable-remote` fetches it"),
                Need::Helm => format!("{subject} has a Helm chart; `--enable-helm` inflates it"),
                Need::Function => {
                    format!("{subject} has a function or plugin; `--enable-functions` has kustomize run it")
                }
            }
        }
        SkipReason::BuildFails { said: Some(said) } => format!("it does not build: {said}"),
        SkipReason::BuildFails { said: None } => "it does not build".to_owned(),
        SkipReason::Unreadable(fault) => crate::report::summary_and_fix(&Problem::new(fault.clone())).0,
        SkipReason::Cycle { folder } => {
            format!("it does not build: `{folder}` includes itself, through a cycle of kustomizations")
        }
        SkipReason::UnusedComponent => "it is a Component, and no kustomization here uses it".to_owned(),
        SkipReason::OtherRepository => "its source is another repository".to_owned(),
        SkipReason::UnknownSource => "it names no path in this repository".to_owned(),
        SkipReason::PathNotFound { path } => format!("its path `{path}` is not in this repository"),
        SkipReason::Template => "it is a template, which a controller fills in".to_owned(),
        SkipReason::PostRenderer => "its patches are for the output of a chart".to_owned(),
    }
}
