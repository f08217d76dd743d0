//! Project commands, run as `cargo xtask COMMAND`.

mod bench;
mod schema_table;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    SchemaTable(schema_table::SchemaTable),
    Bench(bench::Bench),
    #[command(hide = true)]
    Measure(bench::Measure),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::SchemaTable(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Measure(command) => command.run(),
    }
}
