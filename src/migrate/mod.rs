//! Moves the patches of a kustomization into a config, such that the build stays the same.
//!
//! The new files are drafted in memory, and built with the real kustomize in a scratch copy. Where that build differs
//! from today's, the draft is pinned and built again. Nothing here writes to the user's files.

mod changes;
mod check;
mod compare;
mod draft;
mod exporting;
mod findings;
mod moving;
mod names;
mod pin;
mod recursive;
mod sharing;
mod sources;
mod wiring;
mod workspace;

use std::path::PathBuf;

use self::changes::Changes;
pub use self::changes::FileChange;
use self::check::Check;
use self::draft::Draft;
pub use self::recursive::migrate_all;
use self::sharing::FileUsers;
pub use self::wiring::Wiring;
use self::workspace::Workspace;
use crate::export;
pub use crate::kustomize::{ENABLE_HELM, record};
use crate::kustomize::{Graph, Kustomization, Phase};
use crate::problem::{ExportFault, Fault, MigrationFault, Problem};

/// What to migrate, and how it is built.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The kustomization or Component or, for [`migrate_all`], a folder above several.
    pub folder: PathBuf,
    /// Kustomizations that use it, whose builds must stay the same too.
    pub via: Vec<PathBuf>,
    /// Flags that `kustomize build` needs today.
    pub build_flags: Vec<&'static str>,
    /// How the new config takes effect.
    pub ending: Ending,
}

/// How the new config takes effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// kustomize runs it as a function.
    #[default]
    Function,
    /// It is compiled into plain patches, which any kustomize can build.
    Export,
}

/// The flag with which kustomize loads files from outside a kustomization's folder.
pub const UNRESTRICTED: &str = "--load-restrictor=LoadRestrictionsNone";

/// A migration that has passed its check.
#[derive(Debug, Default)]
pub struct Migration {
    /// Empty if there are no patches to move.
    pub configs: Vec<NewConfig>,
    /// What changes, in the order in which to write it: each kustomization follows the files that it will list.
    pub files: Vec<FileChange>,
    /// The patch files among them, which pins edit, as the user would name them.
    pub edited_patches: Vec<String>,
    /// A warning for each pin.
    pub findings: Vec<Problem>,
    /// The kustomizations that were built before and after, as the user named them.
    pub checked: Vec<String>,
    /// The lines that the new builds print on stderr.
    pub build_warnings: Vec<String>,
    /// The flags that `kustomize build` needs from now on.
    pub build_flags: Vec<&'static str>,
    /// The Components whose patches [`migrate_all`] leaves, since an export is made for one build.
    pub unexported_components: Vec<String>,
    /// The kustomizations that [`migrate_all`] could not migrate or check, and why.
    pub skipped: Vec<(String, Refusal)>,
}

/// A config that a migration creates.
#[derive(Debug)]
pub struct NewConfig {
    /// Its file, as the user would name it.
    pub name: String,
    /// How many patches move into it.
    pub patches: usize,
    /// How it is listed.
    pub wiring: Wiring,
}

/// Why there is no migration.
#[derive(Debug)]
pub struct Refusal(pub Vec<Problem>);

impl<F: Into<Fault>> From<F> for Refusal {
    fn from(fault: F) -> Self {
        Self(vec![Problem::new(fault)])
    }
}

/// Works out a migration, and checks it with the `kustomize` on `PATH`. The running program must be `krm-patch`.
pub fn migrate(request: &Request) -> Result<Migration, Refusal> {
    let kustomization = Kustomization::read(&request.folder)?;
    let mut migration = Migration::default();
    if has_patches(&kustomization)? {
        if request.ending == Ending::Export && kustomization.is_component() {
            return Err(ExportFault::IntoComponent { folder: kustomization.name() }.into());
        }
        let mut graph = Graph::default();
        let tops = builds_to_check(&kustomization, &request.via, &mut graph)?;
        let mut workspace = Workspace::new(&graph, &request.build_flags)?;
        migration.add(
            &kustomization,
            &tops,
            request.ending,
            &FileUsers::near(&kustomization.folder),
            &mut workspace,
        )?;
    }
    Ok(migration)
}

/// Fails if a field is spelt in another case, since it might hide patches.
fn has_patches(kustomization: &Kustomization) -> Result<bool, Refusal> {
    if let Some((written, usual)) = kustomization.field_in_other_case() {
        let (file, written) = (kustomization.shown(kustomization.file_name), written.to_owned());
        return Err(MigrationFault::FieldInOtherCase { file, written, usual }.into());
    }
    let has_entries = kustomization.has(Phase::Patches) || kustomization.has(Phase::JsonPatches);
    Ok(has_entries && !export::is_generated(kustomization))
}

/// The kustomizations to build. They are added to `graph`.
fn builds_to_check(
    kustomization: &Kustomization,
    via: &[PathBuf],
    graph: &mut Graph,
) -> Result<Vec<Kustomization>, Refusal> {
    let mut tops = Vec::from_iter((!kustomization.is_component()).then(|| kustomization.clone()));
    graph.add(&kustomization.folder);
    for overlay in via {
        let overlay = Kustomization::read(overlay)?;
        graph.add(&overlay.folder);
        if overlay.folder != kustomization.folder && !graph.used_by(&overlay).contains(&kustomization.folder) {
            let (overlay, folder) = (overlay.name(), kustomization.name());
            return Err(MigrationFault::OverlayLacksFolder { overlay, folder }.into());
        }
        tops.extend((!overlay.is_component()).then_some(overlay));
    }
    if tops.is_empty() {
        return Err(MigrationFault::ComponentAlone { folder: kustomization.name() }.into());
    }
    Ok(tops)
}

impl Migration {
    /// Migrates one kustomization, and checks the builds of `tops`. The workspace keeps the new files only if that passes.
    fn add(
        &mut self,
        kustomization: &Kustomization,
        tops: &[Kustomization],
        ending: Ending,
        users: &FileUsers,
        workspace: &mut Workspace,
    ) -> Result<(), Refusal> {
        let mut check = Check::new(kustomization, tops, workspace);
        let mut refusal = Refusal(Vec::new());
        for layout in wiring::layouts(kustomization, ending) {
            let mut draft = Draft::new(kustomization, &layout, users);
            let passed = check.pin_and_compare(&mut draft).and_then(|passed| {
                sources::check(kustomization, &draft, ending, &passed.findings)?;
                match ending {
                    Ending::Function => Ok(passed),
                    Ending::Export => check.export_and_compare(&mut draft, passed),
                }
            });
            match passed {
                Ok(passed) => {
                    self.findings.extend(passed.findings);
                    self.build_warnings.extend(passed.build_warnings);
                    self.add_files(&draft, &check);
                    return Ok(());
                }
                Err(found) => refusal = found,
            }
            check.workspace.discard(&draft)?;
            if check.expected.is_empty() {
                break;
            }
        }
        Err(refusal)
    }

    fn add_files(&mut self, draft: &Draft, check: &Check<'_>) {
        let Changes { files, edited_patches } = Changes::of(draft, check);
        self.files.extend(files);
        self.edited_patches.extend(edited_patches);
        self.configs.extend(draft.configs.iter().map(|config| NewConfig {
            name: check.kustomization.shown(&config.file),
            patches: config.sources.len(),
            wiring: config.part.wiring,
        }));
        check.tops.iter().for_each(|top| self.note_checked(top));
        self.build_flags.clone_from(&check.workspace.kustomize.flags);
    }

    fn note_checked(&mut self, top: &Kustomization) {
        self.checked.extend(Some(top.name()).filter(|name| !self.checked.contains(name)));
    }
}
