//! What may be repeated of another program's error. kustomize quotes the patches, literals and env files that it rejects.

const WITHHELD: &str = "(the rest is not shown, since it may quote a Secret)";
/// Parts of the words with which an error turns to data.
const DATA_WORDS: [&str; 13] = [
    "secret", "data", "literal", "value", "pairs", "utf", "anchor", "alias", "marshal", "decod", "escape", "password",
    "token",
];

/// One line of a program's stderr, up to where it may start to quote data.
pub(crate) fn foreign_message(line: &str) -> String {
    let words: Vec<_> = line.split_inclusive(' ').collect();
    let data_word = words.iter().position(|word| is_about_data(word));
    // An error may quote a value first, and say what it is afterwards.
    let is_quotation = |word: &str| data_word.is_some() && word.starts_with(['"', '\'']) && !is_file_name(word);
    let is_safe = |&(index, word): &(usize, &&str)| {
        data_word.is_none_or(|last| index <= last) && is_plain(word) && !is_quotation(word)
    };
    let safe: String = words.iter().enumerate().take_while(is_safe).map(|(_, word)| *word).collect();
    if safe.len() == line.len() { safe } else { format!("{} {WITHHELD}", safe.trim_end()).trim_start().to_owned() }
}

fn is_about_data(word: &str) -> bool {
    let lowered = word.to_lowercase().replace("metadata", "");
    !is_file_name(word) && DATA_WORDS.iter().any(|part| lowered.contains(part))
}

fn is_file_name(word: &str) -> bool {
    let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    [".yaml", ".yml", ".json", ".env"].iter().any(|ending| name.ends_with(ending))
}

/// Whether this is a word, a name or a path, perhaps in quotes. A quotation of several words starts with none.
fn is_plain(word: &str) -> bool {
    // kustomize writes `[noNs]` or `[noGrp]` for an empty part of a resource's name.
    let word = word.replace("[no", "");
    let are_quotes_closed =
        ['"', '\''].iter().all(|&quote| !word.starts_with(quote) || word.matches(quote).count() > 1);
    are_quotes_closed && word.chars().all(|c| c.is_ascii_alphanumeric() || " ./_-:;,'\"()]".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_ends_before_data() {
        for (line, kept) in [
            ("loading KV pairs: env source files: [db.env]: line PIN=hush has invalid utf8", "loading KV pairs:"),
            ("invalid literal source hush, expected key=value", "invalid literal"),
            ("yaml: unknown anchor 'hush' referenced", "yaml: unknown anchor"),
            ("reading 'secret.yaml': \"hush\" is no valid value", "reading 'secret.yaml':"),
            ("unable to parse patch from [patch: \"pin: hush\"]", "unable to parse patch from"),
            ("cannot use \"pin: hush\"", "cannot use"),
            ("cannot use map[pin:hush]", "cannot use"),
        ] {
            assert_eq!(foreign_message(line), format!("{kept} {WITHHELD}"));
        }
        for line in
            ["no matches for Id Service.v1.[noGrp]/web.[noNs]; in 'data.yaml'", "json: unknown field \"patchs\""]
        {
            assert_eq!(foreign_message(line), line);
        }
    }
}
