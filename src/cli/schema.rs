//! `krm-patch schema`.

use std::process::ExitCode;

use clap::Args;

use super::{Failure, terminal};

/// Print the JSON Schema of the config, with which editors complete and check it
#[derive(Args)]
#[command(after_help = "Example:
  krm-patch schema > krm-patch.schema.json

Then start a config with:
  # yaml-language-server: $schema=krm-patch.schema.json")]
pub struct Schema;

impl Schema {
    pub fn run(self) -> Result<ExitCode, Failure> {
        terminal::write_stdout(|stdout| stdout.write_all(crate::config::json_schema().as_bytes()))
    }
}
