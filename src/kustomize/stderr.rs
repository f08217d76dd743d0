//! Reads from kustomize's stderr why a build failed. kustomize prints a patch that it cannot use, and literals too.

use std::path::Path;

use crate::redact::foreign_message;

/// The cause in one line, without what may be a Secret's values.
pub(super) fn cause(stderr: &str) -> Option<String> {
    if let Some(own) = stderr.lines().find(|line| line.starts_with("error[")) {
        return Some(own.to_owned());
    }
    let said = stderr.split_once("Error: ")?.1.trim();
    if let Some(file) = missing_file(said) {
        return Some(format!("`{file}` does not exist"));
    }
    let said = match said.split_once(" with config: `") {
        Some((step, rest)) => {
            let cause = rest.split_once("\n`: ").map(|(_, cause)| format!(": {cause}"));
            [step, &cause.unwrap_or_default()].concat()
        }
        None => said.to_owned(),
    };
    Some(foreign_message(said.lines().next()?.trim()))
}

/// A file that is named by its absolute path, and so lies outside the copy of the folder that holds it.
pub(super) fn absolute_file(stderr: &str) -> Option<&str> {
    let (file, rest) = stderr.split_once("security; file '")?.1.split_once("' is not in or below '")?;
    Path::new(file).starts_with(rest.split_once('\'')?.0).then_some(file)
}

fn missing_file(said: &str) -> Option<&str> {
    let (_, last) = said.strip_suffix(": no such file or directory")?.rsplit_once("evalsymlink failure on '")?;
    // kustomize takes an inline patch that it cannot read for the name of a file.
    Some(last.split_once("' : ")?.0).filter(|file| !file.contains(['\n', '{', '[']) && !file.contains(": "))
}
