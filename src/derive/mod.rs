//! Writes the config that turns some resources into others.
//!
//! Nothing here knows what a patch does. For each changed field it drafts a few patches, runs them through the engine,
//! and keeps the smallest that is right. What no strategic patch says well is left to JSON operations, which start from
//! the strategic patch's real result. The printed config is then read and applied once more.

mod candidate;
mod check;
mod cursor;
mod entries;
mod flags;
pub(crate) mod invalid;
mod json;
mod list_edit;
mod list_merge;
mod operation;
mod partners;
mod secrets;
mod selectors;
mod strategic;
mod strict;
mod strings;
mod style;
mod targets;
mod text;

use krm_fn::Resource;

use self::check::Check;
use self::entries::Entries;
pub(crate) use self::entries::json_patch;
pub(crate) use self::secrets::holds_secret;
use self::secrets::secret_warning;
pub(crate) use self::targets::TargetNamer;
use crate::edit::own_data;
use crate::problem::{DeriveFault, Problem};

/// A config that is known to make the change.
#[derive(Debug)]
pub struct Derived {
    /// Its text.
    pub config: String,
    /// What applying it warns of, and whether it holds a Secret's values.
    pub warnings: Vec<Problem>,
}

/// The config called `name` that turns `old` into `new`, or why there is none. The order of resources does not count.
pub fn config(name: &str, old: &[Resource], new: &[Resource]) -> Result<Derived, Vec<Problem>> {
    let [before, after] = [old, new].map(|resources| resources.iter().map(own_data).collect::<Vec<_>>());
    let partners = partners::of(&before, &after);
    let mut unpaired: Vec<_> = new.iter().map(Some).collect();
    partners.iter().flatten().for_each(|&partner| unpaired[partner] = None);
    if unpaired.iter().any(Option::is_some) {
        return Err(unpaired.into_iter().flatten().map(|it| DeriveFault::NewResource { id: it.id() }.into()).collect());
    }
    let Entries { entries, namer, with_secrets } = Entries::new(&before, &after, &partners);
    let wanted = partners.iter().map(|partner| partner.map(|partner| &after[partner])).collect();
    let mut derived = Check { name, entries, namer, old, wanted }.finish()?;
    derived.warnings.extend(secret_warning(with_secrets));
    Ok(derived)
}
