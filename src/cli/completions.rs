//! `krm-patch completions`.

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Failure, terminal};

/// Print a script that completes commands and flags in your shell
#[derive(Args)]
#[command(after_help = "Examples:
  source <(krm-patch completions bash)
  krm-patch completions fish > ~/.config/fish/completions/krm-patch.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<ExitCode, Failure> {
        // The generator panics if it cannot write, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
        terminal::write_stdout(|stdout| stdout.write_all(&script))
    }
}
