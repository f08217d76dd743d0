//! A value on its way from a patch into a resource: it keeps its type and spelling, unless that would be wrong there.

use krm_fn::Host;
use krm_fn::yaml::{Kind, Node, NodeRef};

use super::editor::{Editor, Numbers};
use super::item_key::ItemKey;
use super::pairing::counterparts;
use super::with_key_renamed;
use crate::nearest::near_miss;
use crate::problem::{Fault, MergeFault, Misspelling, Problem, ValueFault};
use crate::schema::{Expected, Identity, KindClass, SchemaCursor};

impl<'a> Editor<'a> {
    /// `value` as it is to be written at the current place, over `old`. Nulls and `$` keys in it are data.
    pub(super) fn conform(&mut self, value: NodeRef<'_>, place: SchemaCursor<'a>, old: Option<NodeRef<'_>>) -> Node {
        self.check_kind(value, place);
        let mut result = value.to_node();
        match value.kind() {
            Kind::Map => {
                for (key, child) in value.fields() {
                    self.check_patch_field(value, key, place, old);
                    let old = old.and_then(|old| old.get(key));
                    self.in_field(&mut result, key, |editor, slot| {
                        *slot = editor.conform(child, place.field(key), old)
                    });
                }
            }
            Kind::List => {
                let items: Vec<_> = value.items().collect();
                let conformed = self.conform_items(&items, place, old);
                result.edit_items(|slots| slots.iter_mut().zip(conformed).for_each(|(slot, item)| slot.value = item));
            }
            _ => {
                if let Some(respelt) = self.respell(value, place, old) {
                    self.respelt_scalars += 1;
                    result = respelt.written_like(value);
                }
            }
        }
        result
    }

    /// The items of a list that is to replace `old`.
    pub(super) fn conform_items(
        &mut self,
        items: &[NodeRef<'_>],
        place: SchemaCursor<'a>,
        old: Option<NodeRef<'_>>,
    ) -> Vec<Node> {
        let schema = place.list(self.field_name(), None, items.iter().copied());
        let key = ItemKey::of(&schema, || Identity::of(self.field_name(), items.iter().copied()));
        let old_items: Vec<_> = old.into_iter().flat_map(NodeRef::items).collect();
        let mut before: Vec<_> = (0..items.len()).map(|index| old_items.get(index).copied()).collect();
        if let Some((identity, old)) = old.and_then(|old| Identity::of_list(self.field_name(), old)).zip(old) {
            before.fill(None);
            let pairs = counterparts(identity, old, items).into_iter().zip(&old_items);
            for (position, &item) in pairs {
                if let Some(position) = position {
                    before[position] = Some(item);
                }
            }
        }
        // Past the end of a list of scalars, its last item is the guide to types.
        let last = old_items.last().copied().filter(|last| last.kind().is_scalar());
        let conform = |(index, &item)| {
            self.at_step(&key.label(item, index), |editor| editor.conform(item, schema.items, before[index].or(last)))
        };
        items.iter().enumerate().map(conform).collect()
    }

    fn respell(&mut self, value: NodeRef<'_>, place: SchemaCursor<'a>, old: Option<NodeRef<'_>>) -> Option<Node> {
        let expected = place.expected().filter(|&expected| expected != Expected::Anything);
        let old_string = old.and_then(NodeRef::as_str);
        let as_string = || Node::from(value.text());
        if value.is_ambiguous_bool() {
            let as_bool = Node::from(value.as_bool() == Some(true));
            return match (expected, old.map(NodeRef::kind)) {
                (Some(Expected::String | Expected::NumberOrString), _) | (None, Some(Kind::String)) => {
                    Some(as_string())
                }
                (Some(Expected::Boolean), _) | (None, Some(Kind::Bool)) => Some(as_bool),
                _ => {
                    let problem = self.problem(ValueFault::AmbiguousBool { word: value.to_node() }, value);
                    self.raise(problem.suggest(value, as_bool).suggest(value, as_string()));
                    None
                }
            };
        }
        let is_respelt = self.numbers == Numbers::Normalized;
        match (value.kind(), expected) {
            (Kind::Number, Some(Expected::String)) if is_respelt => {
                self.report(ValueFault::NormalizedNumber, value);
                None
            }
            (Kind::Number | Kind::Bool, Some(Expected::String)) => Some(as_string()),
            (Kind::Number, None) => {
                let old = old_string?;
                if is_respelt
                    && (old.contains('.') || value.text().contains('.') || (old.len() > 1 && old.starts_with('0')))
                {
                    self.report(ValueFault::NumberMayBeNormalized, value);
                }
                (value.as_number().as_deref() != Some(value.text())).then(as_string)
            }
            (Kind::String, _) if value.is_ambiguous_date() => {
                (self.setting.host == Host::Kustomize || expected == Some(Expected::String) || old_string.is_some())
                    .then(as_string)
            }
            _ => None,
        }
    }

    /// Checks a value of the patch against the built-in type of its place.
    pub(super) fn check_kind(&mut self, value: NodeRef<'_>, place: SchemaCursor<'a>) {
        let wanted = match place.expected().filter(|_| place.is_built_in()) {
            Some(Expected::String) => Kind::String,
            Some(Expected::Map) => Kind::Map,
            Some(Expected::List) => Kind::List,
            _ => return,
        };
        match value.kind() {
            found @ (Kind::Map | Kind::List) if wanted == Kind::String => {
                self.raise(self.problem(ValueFault::StringWanted { found }, value).suggest(value, as_text(value)));
            }
            found if wanted != Kind::String && found != wanted && found != Kind::Null => {
                let problem = self.problem(ValueFault::SchemaMismatch { wanted, found }, value);
                self.raise(if wanted == Kind::List { problem.suggest(value, Node::list_of([value])) } else { problem });
            }
            _ => {}
        }
    }

    /// Checks a key of `patch`, a map that is written over or merged into `old`.
    pub(super) fn check_patch_field(
        &mut self,
        patch: NodeRef<'_>,
        key: &str,
        place: SchemaCursor<'a>,
        old: Option<NodeRef<'_>>,
    ) {
        let Some(problem) = self.unknown_field(key, place, old) else { return };
        let problem = problem.at_key_of(patch.get(key).unwrap_or(patch));
        self.raise(match &problem.fault {
            Fault::Value(ValueFault::MisspeltField { meant: Misspelling::Of(meant), .. })
                if patch.get(meant).is_none() =>
            {
                let corrected = with_key_renamed(patch, key, meant);
                problem.suggest(patch, corrected)
            }
            Fault::Value(ValueFault::MisspeltField { meant: Misspelling::BelongsAt(path), .. }) => {
                let corrected =
                    path.strip_prefix(self.path.as_str()).and_then(|below| with_key_moved(patch, key, below));
                problem.maybe_suggest(patch, corrected)
            }
            _ => problem,
        });
    }

    /// What is wrong with writing `key` into the map at the current place, if its built-in type has no such field.
    pub(super) fn unknown_field(
        &mut self,
        key: &str,
        place: SchemaCursor<'a>,
        old: Option<NodeRef<'_>>,
    ) -> Option<Problem> {
        if !place.is_built_in() || place.field(key).expected().is_some() {
            return None;
        }
        let (type_name, fields) = place.closed_type()?;
        let (field, type_name) = (key.to_owned(), type_name.to_owned());
        let elsewhere = || {
            let inside = place.find_field(key).map(|rest| format!("{}{rest}", self.path));
            let start = || self.setting.start.iter().map(|key| format!("/{key}")).collect::<String>();
            let in_template =
                || SchemaCursor::pod_template().find_field(key).filter(|_| !self.setting.start.is_empty());
            let in_kind =
                || in_template().map(|rest| start() + &rest).or_else(|| self.setting.root_place.find_field(key));
            inside.or_else(|| in_kind().filter(|_| place.class == KindClass::BuiltIn)).map(Misspelling::BelongsAt)
        };
        // A field that the resource has already is no slip of this patch.
        let is_new = old.is_none_or(|old| old.get(key).is_none());
        let meant = is_new
            .then(|| near_miss(key, fields).map(|meant| Misspelling::Of(meant.to_owned())).or_else(elsewhere))
            .flatten();
        let fault = match meant {
            Some(meant) => ValueFault::MisspeltField { field, type_name, meant },
            None => ValueFault::NewerField { field, type_name },
        };
        Some(self.at_step(key, |editor| Problem { path: editor.path.clone(), ..Problem::new(fault) }))
    }

    /// Notes a null under `key` that finds nothing to remove. In Helm values it was probably meant to cancel a default.
    pub(super) fn check_idle_null(&mut self, key: &str, null: NodeRef<'_>, place: SchemaCursor<'a>) {
        if place.class != KindClass::BuiltIn && !place.is_built_in() && null.is_null() {
            self.at_step(key, |editor| editor.report(MergeFault::NullRemovesNothing, null));
        }
    }
}

/// A map or list as the string that its author may have meant, for a correction.
fn as_text(value: NodeRef<'_>) -> Node {
    let written = value.span().map(|span| span.text()).filter(|text| text.starts_with(['{', '[']));
    written.map_or_else(|| value.to_yaml().into(), Node::from)
}

/// A copy of a map of a patch with one key moved down to `pointer`, if only new maps lie on the way.
fn with_key_moved(map: NodeRef<'_>, key: &str, pointer: &str) -> Option<Node> {
    let keys: Vec<_> = pointer.strip_prefix('/')?.split('/').collect();
    let mut moved = map.to_node();
    let value = moved.remove(key).filter(|_| !keys.contains(&"*") && map.get(keys[0]).is_none())?;
    moved.set_path(&keys, value);
    Some(moved)
}
