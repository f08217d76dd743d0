//! Writes the config that turns some resources into others.
//!
//! Nothing here knows what a patch does. For each changed field it drafts a few patches, runs them through the engine,
//! and keeps the smallest that is right. What no strategic patch says well is left to JSON operations, which start from
//! the strategic patch's real result. The printed config is then read and applied once more.

mod candidate;
mod check;
mod cursor;
mod entries;
mod json;
mod list_edit;
mod list_merge;
mod operation;
mod partners;
mod secrets;
mod selectors;
mod strategic;
mod style;
mod targets;

use krm_fn::Resource;

use self::entries::Entries;
use crate::edit::own_data;
use crate::problem::{DeriveFault, Fault, Problem, Secrecy};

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
    let (mut config, resources) = {
        let entries = Entries::new(&before, &after, &partners);
        (entries.to_config(name), entries.with_secrets)
    };
    let mut problems = check::problems(&config, old, &after, &partners);
    let is_invalid = |problem: &Problem| problem.is_error() && matches!(problem.fault, Fault::Validity(_));
    if problems.iter().any(is_invalid) {
        // The new manifests are what was asked for, valid or not.
        let warnings: Vec<_> = problems.into_iter().filter(is_invalid).map(Problem::only_warning).collect();
        config = config.replacen("\nspec:\n", "\nspec:\n  options: {allowInvalid: true}\n", 1);
        problems = check::problems(&config, old, &after, &partners);
        problems.extend(warnings);
    }
    if problems.iter().any(Problem::is_error) {
        return Err(problems);
    }
    if !resources.is_empty() {
        problems.push(Problem { resources, secrecy: Secrecy::Secret, ..DeriveFault::SecretInConfig.into() });
    }
    Ok(Derived { config, warnings: problems })
}
