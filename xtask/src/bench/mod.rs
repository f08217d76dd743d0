//! Runs whole processes side by side, checks that their results agree, and prints times and peak memory.

mod generate;
mod measure;
mod peers;
mod repository;
mod wide;
mod wide_jobs;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use clap::ValueEnum;

pub use self::measure::Measure;

/// Time krm-patch against its peers, and at one and ten times the size of its input
#[derive(clap::Args)]
pub struct Bench {
    /// Which tables to print
    #[arg(long, value_enum, value_delimiter = ',', default_value = "peers,mirror,function,check,wide")]
    tables: Vec<Table>,
    /// Only the jobs whose name holds this text
    #[arg(long, default_value = "")]
    only: String,
    /// The program to time, instead of a release build of this checkout
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Files of manifests, each timed with one small patch
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// Against kustomize, kyaml, yq, cat and the bare parser
    Peers,
    /// Changing the registry of every image, against yq
    Mirror,
    /// As a function inside `kustomize build`
    Function,
    /// `check` on a repository of 200 overlays
    Check,
    /// Unusual inputs, each at one and ten times its size
    Wide,
}

/// What every table needs.
struct Setup {
    binary: String,
    only: String,
    files: Vec<PathBuf>,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        let binary = self.binary.map_or_else(build, Ok)?.canonicalize().context("cannot find the program to time")?;
        let setup = Setup { binary: binary.display().to_string(), only: self.only, files: self.files };
        self.tables.iter().try_for_each(|table| match table {
            Table::Peers => peers::against_peers(&setup),
            Table::Mirror => peers::mirror_against_yq(&setup),
            Table::Function => peers::inside_kustomize(&setup),
            Table::Check => repository::against_builds(&setup),
            Table::Wide => wide::at_two_sizes(&setup),
        })
    }
}

fn build() -> anyhow::Result<PathBuf> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let arguments = ["build", "--quiet", "--release", "--package", "krm-patch"];
    ensure!(
        Command::new(env!("CARGO")).args(arguments).current_dir(&workspace).status()?.success(),
        "the build failed"
    );
    Ok(env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| workspace.join("target"), PathBuf::from)
        .join("release/krm-patch"))
}

/// Prints a heading, and the head of a Markdown table.
fn print_head(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
