//! Moves the patches of a kustomization into a config, such that the build stays the same.
//!
//! The new files are drafted in memory, and built with the real kustomize in a scratch copy. Where that build differs
//! from today's, the draft is pinned and built again. Nothing here writes to the user's files.

mod changes;
mod check;
mod compare;
mod draft;
mod findings;
mod moving;
mod pin;
mod sharing;
mod wiring;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::changes::Changes;
pub use self::changes::FileChange;
use self::check::{Check, Passed};
use self::draft::Draft;
pub use self::wiring::Wiring;
pub use crate::kustomize::{ENABLE_HELM, record};
use crate::kustomize::{Kustomization, Kustomize, PROGRAM, Phase, Scratch};
use crate::problem::{Fault, MigrationFault, Problem};

/// What to migrate, and how it is built.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The kustomization or Component.
    pub folder: PathBuf,
    /// Kustomizations that use it, whose builds must stay the same too.
    pub via: Vec<PathBuf>,
    /// Flags that `kustomize build` needs today.
    pub build_flags: Vec<&'static str>,
}

/// A migration that has passed its check.
#[derive(Debug, Default)]
pub struct Migration {
    /// None if the kustomization has no patches.
    pub configs: Vec<NewConfig>,
    /// What changes, in the order in which to write it: the kustomization is last.
    pub files: Vec<FileChange>,
    /// The patch files among them, which pins edit, as the user would name them.
    pub edited_patches: Vec<String>,
    /// The places that were pinned, and the lists whose order changes.
    pub findings: Vec<Problem>,
    /// The kustomizations that were built before and after, as the user named them.
    pub checked: Vec<String>,
    /// The lines that the new build prints on stderr.
    pub build_warnings: Vec<String>,
    /// The flags that `kustomize build` needs from now on.
    pub build_flags: Vec<&'static str>,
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
    if let Some((written, usual)) = kustomization.field_in_other_case() {
        let (file, written) = (kustomization.shown(kustomization.file_name), written.to_owned());
        return Err(MigrationFault::FieldInOtherCase { file, written, usual }.into());
    }
    if !kustomization.has(Phase::Patches) && !kustomization.has(Phase::JsonPatches) {
        return Ok(Migration::default());
    }
    let (tops, used) = builds_to_check(&kustomization, request)?;
    let mut flags = [&["--enable-alpha-plugins", "--enable-exec"], request.build_flags.as_slice()].concat();
    let has_charts = used.values().any(|used| used.states("helmCharts") || used.states("helmChartInflationGenerator"));
    flags.extend((has_charts && !flags.contains(&ENABLE_HELM)).then_some(ENABLE_HELM));

    let (today, drafted) = (Scratch::new(used.keys())?, Scratch::new(used.keys())?);
    let kustomize = Kustomize { flags, first_on_path: today.folder_with_program(PROGRAM)? };
    let mut check =
        Check { kustomization: &kustomization, tops: &tops, kustomize, today, drafted, expected: Vec::new() };
    let mut refusal = Refusal(Vec::new());
    let shared = sharing::shared_files(&kustomization);
    for layout in wiring::layouts(&kustomization) {
        let mut draft = Draft::new(&kustomization, &layout, &shared);
        match check.settle(&mut draft) {
            Ok(passed) => return Ok(Migration::new(draft, passed, check)),
            Err(found) if check.expected.is_empty() => return Err(found),
            Err(found) => refusal = found,
        }
    }
    Err(refusal)
}

/// The kustomizations to build, and all that they use.
fn builds_to_check(
    kustomization: &Kustomization,
    request: &Request,
) -> Result<(Vec<Kustomization>, BTreeMap<PathBuf, Kustomization>), Refusal> {
    let mut tops = Vec::from_iter((!kustomization.is_component()).then(|| kustomization.clone()));
    let mut used = kustomization.with_all_used();
    for overlay in &request.via {
        let overlay = Kustomization::read(overlay)?;
        let its_own = overlay.with_all_used();
        if !its_own.contains_key(&kustomization.folder) {
            let (overlay, folder) = (overlay.name(), kustomization.name());
            return Err(MigrationFault::OverlayLacksFolder { overlay, folder }.into());
        }
        used.extend(its_own);
        tops.extend((!overlay.is_component()).then_some(overlay));
    }
    if tops.is_empty() {
        return Err(MigrationFault::ComponentAlone { folder: kustomization.name() }.into());
    }
    Ok((tops, used))
}

impl Migration {
    fn new(draft: Draft, passed: Passed, check: Check<'_>) -> Self {
        let kustomization = check.kustomization;
        let Changes { files, edited_patches } = Changes::of(&draft, &check);
        let configs = draft.configs.iter().map(|config| NewConfig {
            name: kustomization.shown(&config.file),
            patches: config.sources.len(),
            wiring: config.part.wiring,
        });
        Self {
            configs: configs.collect(),
            files,
            edited_patches,
            checked: check.tops.iter().map(Kustomization::name).collect(),
            findings: passed.findings,
            build_warnings: passed.build_warnings,
            build_flags: check.kustomize.flags,
        }
    }
}
