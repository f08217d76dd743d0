//! Refuses the changes after which SOPS could no longer decrypt a resource.
//!
//! SOPS keeps a checksum over all values of a file, in `sops.mac`. Its own command checks that, and Flux does not. Both
//! need ciphertext at each path that the file's settings say is encrypted, and each ciphertext is tied to its path.

use foldhash::HashMap;
use krm_fn::yaml::NodeRef;
use regex_lite::Regex;

use super::pass::Pass;
use crate::edit::Change;
use crate::path::Step;
use crate::problem::{Problem, Secrecy, TargetFault};
use crate::target::go_regex;

impl Pass<'_> {
    pub(super) fn check_sops(&mut self) {
        let rewrites_files = self.plan.rewrites_files || self.host.is_kpt();
        let mut encrypted: HashMap<usize, Encrypted<'_>> = HashMap::default();
        let mut found = Vec::new();
        for application in self.log.iter().filter(|application| !application.changes.is_empty()) {
            let resource = application.resource;
            let (before, after) = (self.originals[resource].root.view(), self.subjects[resource].resource.root.view());
            let is_deleted = self.states[resource].is_deleted;
            if !has_checksum(before) || (!is_deleted && before == after) {
                continue;
            }
            let covers_all = before.get_path(&["sops", "mac_only_encrypted"]).and_then(NodeRef::as_bool) != Some(true);
            let encrypted = encrypted.entry(resource).or_insert_with(|| Encrypted::new(before, after));
            let fault_of = |change: &Change| {
                if rewrites_files && (covers_all || encrypted.is_touched_by(change)) {
                    Some(TargetFault::SopsChecksum)
                } else {
                    (!is_deleted && encrypted.is_broken_by(change)).then_some(TargetFault::SopsCiphertext)
                }
            };
            let first = application.changes.iter().find_map(|change| Some((fault_of(change)?, change)));
            found.extend(first.map(|(fault, change)| (self.caused_by(fault, application.patch, change), resource)));
        }
        for (problem, resource) in found {
            // What the patch writes was meant to be encrypted, whatever the resource's kind.
            self.problems.add_on(Problem { secrecy: Secrecy::Secret, ..problem }, resource, &self.originals);
        }
    }
}

fn has_checksum(root: NodeRef<'_>) -> bool {
    root.get_path(&["sops", "mac"]).is_some()
}

fn is_ciphertext(value: NodeRef<'_>) -> bool {
    value.text().starts_with("ENC[")
}

/// An encrypted resource, before and after the run.
struct Encrypted<'a> {
    before: NodeRef<'a>,
    after: NodeRef<'a>,
    scope: Scope<'a>,
    /// The keys that led to each ciphertext before the run. List indexes do not count.
    ciphertexts: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Encrypted<'a> {
    fn new(before: NodeRef<'a>, after: NodeRef<'a>) -> Self {
        let mut ciphertexts = HashMap::default();
        any_scalar(before, &mut Vec::new(), &mut |keys, value| {
            ciphertexts.extend(is_ciphertext(value).then(|| (value.text(), keys.to_vec())));
            false
        });
        Self { before, after, scope: Scope::of(if has_checksum(after) { after } else { before }), ciphertexts }
    }

    /// Whether the change adds, removes or moves an encrypted value, or changes SOPS's own fields.
    fn is_touched_by(&self, change: &Change) -> bool {
        let keys = keys_of(change);
        let values = [change.kind.old_value(), change.kind.new_value()].map(|value| value.map(|value| value.view()));
        let values = if values == [None, None] { [change.path.find_in(self.after), None] } else { values };
        let is_encrypted = &mut |keys: &[&str], value| is_ciphertext(value) || self.scope.covers(keys);
        keys.first() == Some(&"sops")
            || values.into_iter().flatten().any(|value| any_scalar(value, &mut keys.clone(), is_encrypted))
    }

    /// Whether the change leaves a value that cannot be decrypted, or plain text where ciphertext belongs.
    fn is_broken_by(&self, change: &Change) -> bool {
        let mut keys = keys_of(change);
        if !has_checksum(self.after) {
            // Without SOPS's fields, the resource is a plain one, unless ciphertext remains.
            let removes_checksum = ["sops", "mac"].starts_with(&keys);
            return removes_checksum && any_scalar(self.after, &mut Vec::new(), &mut |_, value| is_ciphertext(value));
        }
        let Some(new) = change.kind.new_value() else { return false };
        any_scalar(new.view(), &mut keys, &mut |keys, value| {
            if is_ciphertext(value) {
                self.ciphertexts.get(value.text()).is_some_and(|original| original != keys)
            } else {
                self.scope.covers(keys) || self.before.get_path(keys).is_some_and(is_ciphertext)
            }
        })
    }
}

fn keys_of(change: &Change) -> Vec<&str> {
    change.path.steps().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None }).collect()
}

/// Whether `test` passes for a scalar in `value`, which is under `keys`. It skips what SOPS does: nulls and its own fields.
fn any_scalar<'a>(
    value: NodeRef<'a>,
    keys: &mut Vec<&'a str>,
    test: &mut dyn FnMut(&[&'a str], NodeRef<'a>) -> bool,
) -> bool {
    if keys.first() == Some(&"sops") {
        return false;
    }
    if value.kind().is_scalar() {
        return !value.is_null() && test(keys, value);
    }
    value.items().any(|item| any_scalar(item, keys, test))
        || value.fields().any(|(key, field)| {
            keys.push(key);
            let is_found = any_scalar(field, keys, test);
            keys.pop();
            is_found
        })
}

/// Which values SOPS encrypts. A setting that matches any key on the way to a value decides for it.
enum Scope<'a> {
    OnlySuffix(&'a str),
    ExceptSuffix(&'a str),
    OnlyRegex(Regex),
    ExceptRegex(Regex),
    /// Comments decide, so only the existing ciphertext shows which values are encrypted.
    ByComment,
    All,
}

impl<'a> Scope<'a> {
    fn of(root: NodeRef<'a>) -> Self {
        let setting = |name| root.get_path(&["sops", name])?.as_text().filter(|text| !text.is_empty());
        let regex = |name| Regex::new(&go_regex::translate(setting(name)?)).ok();
        let scopes = [
            regex("encrypted_regex").map(Self::OnlyRegex),
            regex("unencrypted_regex").map(Self::ExceptRegex),
            setting("encrypted_suffix").map(Self::OnlySuffix),
            setting("unencrypted_suffix").map(Self::ExceptSuffix),
            setting("encrypted_comment_regex").map(|_| Self::ByComment),
        ];
        scopes.into_iter().flatten().next().unwrap_or(Self::All)
    }

    fn covers(&self, keys: &[&str]) -> bool {
        match self {
            Self::OnlySuffix(suffix) => keys.iter().any(|key| key.ends_with(suffix)),
            Self::ExceptSuffix(suffix) => !keys.iter().any(|key| key.ends_with(suffix)),
            Self::OnlyRegex(regex) => keys.iter().any(|key| regex.is_match(key)),
            Self::ExceptRegex(regex) => !keys.iter().any(|key| regex.is_match(key)),
            Self::ByComment => false,
            Self::All => true,
        }
    }
}
