//! The words for what `migrate` meets.

use super::Words;
use crate::problem::{BuildDifference, Fault, JsonFault, MergeFault, MigrationFault, Pin, Problem, TruncatedList};
use crate::report::Redactor;

pub(super) fn of(fault: &MigrationFault, problem: &Problem, redactor: Redactor) -> Words {
    let quoting = |said: &Option<String>| said.as_deref().map(|said| format!(": {said}")).unwrap_or_default();
    match fault {
        MigrationFault::FieldInOtherCase { file, written, usual } => say!(
            "`{file}` has the field `{written}`, which kustomize reads as `{usual}` and krm-patch does not",
            "write `{usual}`, and migrate again"
        ),
        MigrationFault::AbsolutePath { file } => say!(
            "`{file}` is named by its absolute path, so the build cannot be checked in a copy of its folder",
            "write the path relative to the kustomization that names it, and migrate again"
        ),
        MigrationFault::ComponentAlone { folder } => say!(
            "`{folder}` is a Component, which cannot be built alone, so nothing could be checked",
            "add `--via DIR` for each kustomization that uses it"
        ),
        MigrationFault::OverlayLacksFolder { overlay, folder } => say!(
            "`{overlay}` does not use `{folder}`, so its build would check nothing",
            "give `--via` a kustomization that lists it, itself or through its local bases and Components"
        ),
        MigrationFault::BuildFails { command, said } => {
            let said = quoting(said);
            say!("the kustomization does not build today{said}", "make `{command}` work first")
        }
        MigrationFault::NewBuildFails { said } => {
            let said = quoting(said);
            say!(
                "the kustomization would not build after the move, so nothing is written{said}",
                "check that kustomize is 5.7 or later, and look at the patches with `krm-patch explain`"
            )
        }
        MigrationFault::CannotPin => say!(
            "krm-patch refuses what follows, and no spelling keeps today's result, so nothing is written",
            "correct the patch, which changes the build, and migrate again"
        ),
        MigrationFault::WouldWriteSecret => say!(
            "keeping today's result would put a Secret's value into the config, so nothing is written",
            "take the patch for this Secret out of the kustomization, migrate the rest, and put it back"
        ),
        MigrationFault::OverlayWouldDiffer { overlay } => say!(
            "the build of `{overlay}` would change with what it uses, as follows, so nothing is written",
            "migrate what it uses one by one, each with `--via {overlay}`"
        ),
        MigrationFault::BuildWouldDiffer(difference) => {
            let difference = describe(difference, "the build", problem, redactor);
            say!(
                "the build would change, so nothing is written: {difference}",
                "change the patch until kustomize gives what is meant here, and migrate again"
            )
        }
        MigrationFault::Pinned(difference, pin) => {
            let subject = if matches!(pin, Pin::ExtraPatch) { "the build" } else { "this patch" };
            let how = match pin {
                Pin::ByName(pointer) => format!("the patch now says {}", redactor.name(pointer)),
                Pin::Added(words) => format!("the patch now says `{words}`"),
                Pin::Rewritten => "that part is written as kustomize reads it".to_owned(),
                Pin::PartRemoved => "that part of the patch is removed".to_owned(),
                Pin::ExtraPatch => "a patch is added at the end of the config".to_owned(),
            };
            let difference = match pin {
                Pin::ByName(_) => {
                    "today this index means another item, since kustomize reorders a list that it merges".to_owned()
                }
                _ => describe(difference, subject, problem, redactor),
            };
            say!("{difference}", "check that this is meant; to keep the build as it is, {how}")
        }
        MigrationFault::ResourceOrderWouldDiffer => say!(
            "the build would list its resources in another order, so nothing is written: under `order: fifo`, kustomize moves a resource that a function renames",
            "move the patches that rename into an overlay and leave that unmigrated, or remove `sortOptions`"
        ),
    }
}

fn describe(difference: &BuildDifference, subject: &str, problem: &Problem, redactor: Redactor) -> String {
    let drops = |lost: &TruncatedList| match lost.count {
        count if count > 1 && !redactor.hides_values => {
            format!("today {subject} drops {count} entries: {}", redactor.names(lost))
        }
        _ => format!("today {subject} drops {}", redactor.names(lost)),
    };
    match difference {
        BuildDifference::Lacks(lost) => drops(lost),
        BuildDifference::Has(extra) => {
            format!("today {subject} leaves {}, which krm-patch would not", redactor.names(extra))
        }
        BuildDifference::Value { today, ours } => format!(
            "today {subject} gives {}, where krm-patch would give {}",
            redactor.value(today.view()),
            redactor.value(ours.view())
        ),
        BuildDifference::LastNewline => {
            "today this text loses its last newline, since kustomize trims the patch".to_owned()
        }
        BuildDifference::Order => {
            "today kustomize gives this list another order, since it moves the items that a merge names to the front"
                .to_owned()
        }
        BuildDifference::Refused(fault) => match &**fault {
            Fault::Merge(MergeFault::ListWouldLose { lost, .. } | MergeFault::TextWouldLose { lost, .. })
            | Fault::Json(JsonFault::AddWouldLose { lost, .. }) => drops(lost),
            fault => {
                let refusal = super::of(&Problem { fault: fault.clone(), ..problem.clone() }, redactor).summary;
                format!("today kustomize lets this pass: {refusal}")
            }
        },
    }
}
