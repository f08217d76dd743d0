//! `krm-patch derive`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::config::Plan;
use crate::derive;
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use foldhash::HashSet;
use krm_fn::Resource;

use super::{Failure, inputs, refuse_arguments, terminal};

/// Print the config that turns the old manifests into the new
#[derive(Args)]
#[command(after_help = "Examples:
  krm-patch derive original.yaml edited.yaml > patches.yaml
  helm template chart | krm-patch derive - edited/")]
pub struct Derive {
    /// The manifests as they are: a file, a folder, or `-` for stdin
    old: PathBuf,
    /// The manifests as they should be: a file, a folder, or `-` for stdin
    new: PathBuf,
    /// The config's `metadata.name`
    #[arg(long, default_value = "derived", value_parser = NonEmptyStringValueParser::new())]
    name: String,
}

impl Derive {
    pub fn run(self) -> Result<ExitCode, Failure> {
        if self.old == Path::new("-") && self.new == self.old {
            refuse_arguments("only one of OLD and NEW can be stdin");
        }
        let (old, mut new) = match (Manifests::read(self.old), Manifests::read(self.new)) {
            (Ok(old), Ok(new)) => (old, new),
            (old, new) => {
                return Err(Failure(old.err().into_iter().chain(new.err()).flat_map(|failure| failure.0).collect()));
            }
        };
        // `apply` meets the old folder's other files too, so the config is made to leave them as they are.
        let named: HashSet<_> = new.deployed.iter().map(Resource::id).collect();
        new.deployed.extend(old.others.iter().filter(|other| !named.contains(&other.id())).cloned());
        let derived =
            derive::config(&self.name, &[old.deployed, old.others].concat(), &new.deployed).map_err(Failure)?;
        terminal::report(&derived.warnings);
        terminal::write_stdout(|stdout| stdout.write_all(derived.config.as_bytes()))
    }
}

#[derive(Default)]
struct Manifests {
    deployed: Vec<Resource>,
    /// The kustomizations, Kptfiles and configs that a folder happens to hold.
    others: Vec<Resource>,
}

impl Manifests {
    fn read(path: PathBuf) -> Result<Self, Failure> {
        let (plan, mut manifests) = (Plan::default(), Self::default());
        for input in inputs::read(&[path], |_| false)? {
            let group = if input.is_deployed(&plan) { &mut manifests.deployed } else { &mut manifests.others };
            group.extend(input.list.items);
        }
        Ok(manifests)
    }
}
