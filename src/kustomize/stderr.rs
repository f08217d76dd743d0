//! Reads from kustomize's stderr why a build failed. kustomize prints a patch that it cannot use, and literals too.

use std::path::Path;

const WITHHELD: &str = "kustomize's message is not shown, since it may quote a Secret";
const SIGNS: [&str; 4] = ["secret", "data", "literal", "value"];
const FILE_ENDINGS: [&str; 4] = [".yaml", ".yml", ".json", ".env"];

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
            let cause = rest.split_once("\n`: ").map(|(_, cause)| format!(": {}", before_quotation(cause)));
            [step, &cause.unwrap_or_default()].concat()
        }
        None => said.to_owned(),
    };
    let line = said.lines().next()?.trim();
    Some(if may_quote_secret(line) { WITHHELD } else { line }.to_owned())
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

/// A message up to where it may start to quote a patch. A single word in apostrophes is a name.
fn before_quotation(message: &str) -> String {
    let plain = message.split(['"', '`', '[', '{', '\n']).next().unwrap_or_default();
    let is_safe = |(index, part): &(usize, &str)| index % 2 == 0 || !part.contains(char::is_whitespace);
    let kept: String = plain.split_inclusive('\'').enumerate().take_while(is_safe).map(|(_, part)| part).collect();
    if kept.len() < message.len() { kept + "..." } else { kept }
}

fn may_quote_secret(line: &str) -> bool {
    let lowered = line.to_lowercase().replace("metadata", "");
    let words = lowered.split(|character: char| character.is_whitespace() || "'\"`:,()[]{}".contains(character));
    let mut words = words.filter(|word| !FILE_ENDINGS.iter().any(|ending| word.ends_with(ending)));
    words.any(|word| SIGNS.iter().any(|sign| word.contains(sign)))
}
