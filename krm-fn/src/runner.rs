//! Runs a function: reads stdin, writes stdout and chooses the exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use crate::input_error::InputError;
use crate::resource_list::ResourceList;
use crate::results::{FunctionResult, Severity};

/// Runs `function` as a KRM function: reads stdin, writes stdout, and gives the code for `main` to return.
///
/// The run fails if `function` returns an error or adds a result that is one. Errors and warnings go to stderr too,
/// since kustomize shows nothing else.
pub fn run(function: impl FnOnce(&mut ResourceList) -> Result<(), Box<dyn std::error::Error>>) -> ExitCode {
    let mut list = match read_stdin() {
        Ok(list) => list,
        Err(error) => return fail(format_args!("stdin: {error}")),
    };
    if let Err(error) = function(&mut list) {
        list.results.push(FunctionResult::new(Severity::Error, error.to_string()));
    }
    for result in list.results.iter().filter(|result| result.severity() != Severity::Info) {
        _ = writeln!(io::stderr(), "{result}");
    }
    match write_stdout(&list) {
        Err(error) => fail(format_args!("stdout: {error}")),
        Ok(()) if list.has_failed() => ExitCode::FAILURE,
        Ok(()) => ExitCode::SUCCESS,
    }
}

/// The first step of [`run`], for a program that prints its own messages. An input with no document is an error.
pub fn read_stdin() -> Result<ResourceList, InputError> {
    let list = ResourceList::read(io::stdin().lock())?;
    if list.input().roots().next().is_none() { Err(InputError::Empty) } else { Ok(list) }
}

/// The last step of [`run`]. A plain stream is not written after a failure, and a closed pipe is no error.
pub fn write_stdout(list: &ResourceList) -> io::Result<()> {
    if list.is_plain() && list.has_failed() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    // The process is about to exit, which is faster than freeing the output.
    let output = ManuallyDrop::new(list.output());
    match output.write_to(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

fn fail(message: impl Display) -> ExitCode {
    _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::FAILURE
}
