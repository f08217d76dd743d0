//! `krm-patch explain`.

use std::io;
use std::process::ExitCode;

use crate::explain::{Explanation, FieldQuery, Focus, ResourceQuery, WatchedRun};
use crate::report::printable;
use clap::{Args, ValueEnum};

use super::preview::{Preview, Source};
use super::{Failure, refuse_arguments, terminal};

/// Say what each patch matches and changes, how each list merges, and which patches are dead weight
///
/// No file is written, and the values of Secrets are masked. Given just the folder of a kustomization, it
/// has kustomize build that up to its patches, and says where stock kustomize would give another result.
#[derive(Args)]
#[command(after_help = "Examples:
  krm-patch explain -c patches.yaml manifests/
  krm-patch explain overlays/prod

  Who set this?
    krm-patch explain -c patches.yaml --resource Deployment/web --field /spec/replicas manifests/
    krm-patch explain -c patches.yaml --field '/spec/template/spec/containers/[name=app]/image' manifests/

  In CI:
    krm-patch explain -c patches.yaml --check --output json manifests/")]
pub struct Explain {
    #[command(flatten)]
    source: Source,
    /// Only this resource: KIND/NAME, KIND/NAMESPACE/NAME, or just a kind or a name
    #[arg(long)]
    resource: Option<ResourceQuery>,
    /// Only this field, and who set it: a pointer as in a JSON patch, with selectors and `*`
    #[arg(long, value_name = "POINTER")]
    field: Option<FieldQuery>,
    /// How to write the explanation
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Exit with 1 if there is dead weight, or stock kustomize would lose something
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Explain {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let focus = Focus { resource: self.resource, field: self.field };
        let Preview { plan, result: watched, stock, .. } =
            self.source.run_with(|plan, resources, host| WatchedRun::new(plan, resources, host, focus))?;
        let run = &watched.run;
        if let Some(complaint) = watched.unknown_resource() {
            terminal::report(&run.problems);
            refuse_arguments(&printable(&complaint));
        }
        let explanation = Explanation::new(&plan, &watched);
        let status = terminal::write_stdout(|stdout| match self.output {
            Format::Text => explanation.write_text(stdout, terminal::colours_of(&io::stdout())),
            Format::Json => explanation.write_json(stdout),
        })?;
        terminal::report(&run.problems);
        stock.report(run);
        let fails_check = self.check && (explanation.has_dead_weight() || stock.has_errors());
        Ok(if run.has_failed() || fails_check { ExitCode::FAILURE } else { status })
    }
}
