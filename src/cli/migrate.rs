//! `krm-patch migrate`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::migrate::{self, Ending, FileChange, Migration, NewConfig, Refusal, Request, Wiring};
use crate::report::{Colours, diff, printable};
use anstyle::Style;
use clap::{Args, ValueEnum, ValueHint};
use indicatif::ProgressBar;

use super::in_place::{self, Rewrite};
use super::{Failure, terminal};

/// Move a kustomization's patches into a krm-patch config, keeping its build the same
///
/// The kustomize on PATH builds a copy before and after. It runs with --enable-alpha-plugins --enable-exec, and so
/// starts any function that the kustomization or its bases list.
#[derive(Args)]
#[command(after_help = "Examples:
  krm-patch migrate overlays/prod
  krm-patch migrate --write overlays/prod
  krm-patch migrate --write --recursive .
  krm-patch migrate --write --export clusters/prod
  krm-patch migrate --write components/tls --via overlays/prod --via overlays/staging")]
pub struct Migrate {
    /// The folder of the kustomization
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// Write the files, if the check passes; otherwise the diff is shown
    #[arg(short, long)]
    write: bool,
    /// Migrate every kustomization at or below DIR, each after those that it uses
    #[arg(short, long)]
    recursive: bool,
    /// Compile the config into plain patches, so that Flux and any `kustomize build` can still build the result
    #[arg(long)]
    export: bool,
    /// Check the build of this kustomization too, which uses DIR; a Component needs at least one
    #[arg(long, value_name = "OVERLAY", value_hint = ValueHint::DirPath)]
    via: Vec<PathBuf>,
    /// Pass this flag to kustomize; local `helmCharts` imply it
    #[arg(long)]
    enable_helm: bool,
    /// Pass this flag to kustomize
    #[arg(long, value_name = "RESTRICTOR")]
    load_restrictor: Option<LoadRestrictor>,
    /// Act as a function that keeps its input in DIR. The check has kustomize call this.
    #[arg(long, hide = true)]
    record: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum LoadRestrictor {
    #[value(name = "LoadRestrictionsRootOnly")]
    RootOnly,
    #[value(name = "LoadRestrictionsNone")]
    None,
}

impl Migrate {
    pub fn run(self) -> Result<ExitCode, Failure> {
        if self.record {
            return record(&self.folder);
        }
        let is_unrestricted = self.load_restrictor == Some(LoadRestrictor::None);
        let flags =
            [self.enable_helm.then_some(migrate::ENABLE_HELM), is_unrestricted.then_some(migrate::UNRESTRICTED)];
        let ending = if self.export { Ending::Export } else { Ending::Function };
        let build_flags = flags.into_iter().flatten().collect();
        let request = Request { folder: self.folder, via: self.via, build_flags, ending };
        let outcome = if self.recursive { migrate_all(&request) } else { migrate::migrate(&request) };
        let migration = outcome.map_err(|Refusal(problems)| Failure(problems))?;
        if !migration.unexported_components.is_empty() {
            let components = listing(migration.unexported_components.iter(), "of them");
            say(&[format!("Components keep their patches, since an export is made for one build: {components}.")]);
        }
        if migration.configs.is_empty() && migration.skipped.is_empty() {
            say(&[format!("Nothing to do: {} has no patches to move.", request.folder.display())]);
            return Ok(ExitCode::SUCCESS);
        }
        if self.write {
            write(&migration.files)?;
        } else {
            let colours = terminal::colours_of(&io::stdout());
            let mut diffs = migration.files.iter().rev().map(|file| diff_of(file, colours));
            terminal::write_stdout(|stdout| diffs.try_for_each(|diff| stdout.write_all(diff.as_bytes())))?;
        }
        terminal::report(&migration.findings);
        if !migration.configs.is_empty() {
            say(&summary(&migration, ending));
            say(&[match self.write {
                true => format!("Wrote {}.", listing(migration.files.iter().map(|file| &file.name), "files")),
                false => "Nothing is written. To write it, add --write.".to_owned(),
            }]);
        }
        for (name, Refusal(problems)) in &migration.skipped {
            say(&[String::new(), format!("Skipped {name}, which stays as it is:")]);
            terminal::report(problems);
        }
        Ok(if migration.skipped.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// With a progress bar, which shows only at a terminal.
fn migrate_all(request: &Request) -> Result<Migration, Refusal> {
    let bar = ProgressBar::no_length();
    let outcome = migrate::migrate_all(request, |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    outcome
}

/// The names or, if there are many, their number.
fn listing<'n>(names: impl ExactSizeIterator<Item = &'n String>, noun: &str) -> String {
    const MAX_NAMES: usize = 8;
    match names.len() {
        count if count > MAX_NAMES => format!("{count} {noun}"),
        _ => names.map(String::as_str).collect::<Vec<_>>().join(", "),
    }
}

fn record(folder: &Path) -> Result<ExitCode, Failure> {
    let mut input = Vec::new();
    let kept = io::stdin().read_to_end(&mut input).and_then(|_| migrate::record(folder, &input));
    kept.map_err(|error| terminal::unwritable(&folder.display().to_string(), &error))?;
    terminal::write_stdout(|stdout| stdout.write_all(&input))
}

fn write(files: &[FileChange]) -> Result<ExitCode, Failure> {
    let files = files.iter().map(|file| Rewrite { path: &file.path, old: file.old.as_deref(), new: file.new.clone() });
    in_place::rewrite(&files.collect::<Vec<_>>())
}

fn diff_of(file: &FileChange, colours: Colours) -> String {
    let name = printable(&file.name);
    let head = format!("--- {}\n+++ {name}", if file.old.is_some() { &name } else { "/dev/null" });
    let hunks = match &file.shown {
        Some((old, new)) => diff::unified(old, new, colours),
        None => "The change is not shown, since this patch may hold a Secret's values.\n".to_owned(),
    };
    format!("{}\n{hunks}", colours.paint(Style::new().bold(), &head))
}

fn summary(migration: &Migration, ending: Ending) -> Vec<String> {
    let mut lines = Vec::new();
    if !migration.build_warnings.is_empty() {
        lines.extend([String::new(), "The new build prints:".to_owned()]);
        lines.extend(migration.build_warnings.iter().map(|line| format!("  {line}").trim_end().to_owned()));
    }
    lines.extend((!lines.is_empty() || !migration.findings.is_empty()).then(String::new));
    lines.extend(migration.configs.iter().map(|NewConfig { name, patches, wiring }| {
        let place = match wiring {
            _ if ending == Ending::Export => "which is exported as plain patches",
            Wiring::Transformer => "as a transformer",
            Wiring::Component => "in a Component, which runs before the kustomization's other fields",
            Wiring::ComponentWithNaming => "in a Component that takes over the namespace, prefix, suffix and labels",
        };
        format!("{patches} {} to {name}, {place}.", if *patches == 1 { "patch moves" } else { "patches move" })
    }));
    lines.push(format!(
        "Checked: kustomize builds the same before and after ({}).",
        listing(migration.checked.iter(), "builds")
    ));
    if !migration.edited_patches.is_empty() {
        lines.push(format!("Pins edit {}.", migration.edited_patches.join(", ")));
        lines.push(
            "No other kustomization nearby names such a file. Any other user of one gets the edit too.".to_owned(),
        );
    }
    if ending == Ending::Export {
        lines.push("Builds need no new flag. After each change to a config or a base, run:".to_owned());
        lines.push("  krm-patch export --refresh".to_owned());
        return lines;
    }
    lines.extend([
        "From now on, build this and all that uses it with krm-patch on PATH and:".to_owned(),
        format!("  kustomize build {}", migration.build_flags.join(" ")),
        "Without --enable-exec, and under `kubectl kustomize`, a guard makes the build fail.".to_owned(),
        "Flux cannot run functions: for Flux, migrate with --export instead.".to_owned(),
    ]);
    lines
}

/// Writes to stderr, which keeps stdout a plain diff.
fn say(lines: &[String]) {
    lines.iter().for_each(|line| _ = writeln!(io::stderr(), "{}", printable(line)));
}
