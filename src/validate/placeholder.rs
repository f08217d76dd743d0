//! Strings that a later step fills in, and that therefore pass every check.

/// Whether `text` has `${…}`, `$(…)` or `{{…}}` in it, or is SOPS ciphertext.
pub(super) fn is_placeholder(text: &str) -> bool {
    let encloses = |open, close| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    text.starts_with("ENC[")
        || (text.bytes().any(|byte| matches!(byte, b'$' | b'{'))
            && (encloses("${", "}") || encloses("$(", ")") || encloses("{{", "}}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_opened_and_closed() {
        for text in ["${A}", "app-${ENV:=dev}", "$(NAME)-x", "{{ .Values.a }}", "ENC[AES256_GCM,data:x,type:str]"] {
            assert!(is_placeholder(text), "{text}");
        }
        for text in ["", "$A", "${A", "} ${", "{a}", "{\"a\":{\"b\":1}}", "ENC"] {
            assert!(!is_placeholder(text), "{text}");
        }
    }
}
