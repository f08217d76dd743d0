//! The `krm-patch` program.

fn main() -> std::process::ExitCode {
    krm_patch::cli::main()
}
