//! Writes the config that turns some resources into others.
//!
//! Nothing here knows what a patch does. For each changed field it drafts a few patches, runs them through the engine,
//! and keeps the smallest that is right. What no strategic patch says well is left to JSON operations, which start from
//! the strategic patch's real result. The printed config is then read and applied once more.

mod alignment;
mod candidate;
mod check;
mod entries;
mod json;
mod list_edit;
mod list_merge;
mod matching;
mod operation;
mod pairing;
mod roster;
mod secrets;
mod selectors;
mod site;
mod spelling;
mod strategic;

use krm_fn::Resource;

use self::entries::Entries;
use self::matching::Side;
use crate::patch::own_data;
use crate::problem::{DeriveFault, Problem, Secrecy};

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
    let matching = pairing::pair(&before, &after);
    let added = matching.singles(Side::New);
    if !added.is_empty() {
        return Err(added.into_iter().map(|index| DeriveFault::NewResource { id: new[index].id() }.into()).collect());
    }
    let (config, resources) = {
        let entries = Entries::new(&before, &after, &matching);
        (entries.to_config(name), entries.with_secrets)
    };
    let mut problems = check::problems(&config, old, &after, &matching);
    if problems.iter().any(Problem::is_error) {
        return Err(problems);
    }
    if !resources.is_empty() {
        problems.push(Problem { resources, secrecy: Secrecy::Secret, ..DeriveFault::SecretInConfig.into() });
    }
    Ok(Derived { config, warnings: problems })
}
