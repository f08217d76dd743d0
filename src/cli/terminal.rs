//! Writing to stdout and stderr.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::problem::{InputFault, Problem};
use crate::report::{self, Colours};
use anstream::{AutoStream, ColorChoice};

use super::Failure;

/// Colours at a terminal only, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
pub fn colours_of(stream: &impl anstream::stream::RawStream) -> Colours {
    if AutoStream::choice(stream) == ColorChoice::Never { Colours::Off } else { Colours::On }
}

/// Writes problems to stderr.
pub fn report(problems: &[Problem]) {
    if !problems.is_empty() {
        let colours = colours_of(&io::stderr());
        let messages: Vec<_> = problems.iter().map(|problem| report::message(problem, colours)).collect();
        _ = AutoStream::always(io::stderr().lock()).write_all(messages.join("\n").as_bytes());
    }
}

/// Calls `write` with stdout. A closed pipe, as after `head`, is not an error.
pub fn write_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<ExitCode, Failure> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritable("stdout", &error)),
        _ => Ok(ExitCode::SUCCESS),
    }
}

pub fn unwritable(file: &str, error: &io::Error) -> Failure {
    InputFault::Unwritable { file: file.to_owned(), cause: error.kind().to_string() }.into()
}
