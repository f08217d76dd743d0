//! Secrets.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Field, Reason, config_map};
use crate::validate::placeholder::is_placeholder;

pub(super) fn check(root: Field) {
    let (text, data) = (root.get("stringData"), root.get("data"));
    config_map::check_data(text, data);
    if text.is_placeholder() || data.is_placeholder() {
        return;
    }
    let has = |key| [text, data].into_iter().any(|map| map.node().is_some_and(|map| map.get(key).is_some()));
    let require = |key, detail: &'static str| {
        if !has(key) {
            data.get(key).report(Reason::Required, detail);
        }
    };
    let require_json = |key| {
        require(key, "a Secret of this type needs it, in `data` or `stringData`");
        check_json(text.get(key), data.get(key));
    };
    match root.get("type").as_str().and_then(|name| name.strip_prefix("kubernetes.io/")) {
        Some("tls") => ["tls.crt", "tls.key"].into_iter().for_each(|key| require(key, "a TLS Secret needs it")),
        Some("ssh-auth") => require("ssh-privatekey", "an SSH Secret needs it"),
        Some("basic-auth") if !has("username") => require("password", "basic-auth needs `username` or `password`"),
        Some("dockerconfigjson") => require_json(".dockerconfigjson"),
        Some("dockercfg") => require_json(".dockercfg"),
        Some("service-account-token") => {
            let name = root.get_path(&["metadata", "annotations", "kubernetes.io/service-account.name"]);
            if !name.is_set() {
                name.report(Reason::Required, "a service account's token needs it");
            }
        }
        _ => {}
    }
}

/// Checks a value that is given as text, or else in base64.
fn check_json<'c, 'a>(text: Field<'c, 'a>, base64: Field<'c, 'a>) {
    let decoded = || BASE64_STANDARD.decode(base64.as_str()?.replace(['\r', '\n'], "")).ok();
    let (field, bytes) = if text.is_present() { (text, text.as_str().map(Vec::from)) } else { (base64, decoded()) };
    let is_invalid = |bytes: Vec<u8>| {
        serde_json::from_slice::<Option<serde_json::Map<_, _>>>(&bytes).is_err()
            && !is_placeholder(&String::from_utf8_lossy(&bytes))
    };
    field.without_value().invalid_if(bytes.is_some_and(is_invalid), "must be a JSON object");
}
