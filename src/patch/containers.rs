//! Catches a mistyped container name, which would otherwise add a container where one was to be changed.

use krm_fn::yaml::NodeRef;

use super::Context;
use crate::align::Finder;
use crate::nearest::near_miss;
use crate::path::Location;
use crate::problem::{MergeFault, TruncatedList};
use crate::schema::{SchemaCursor, part_of};

/// Whether a new container, beside those of a built-in kind, is one of them under a wrong name. That is an error.
pub(super) fn refuse_misnamed(
    cx: &mut Context<'_>,
    (list, at): (NodeRef<'_>, Location<'_>),
    finder: &Finder<'_>,
    new: NodeRef<'_>,
    schema: SchemaCursor<'_>,
) -> bool {
    if !schema.is_container() || !schema.is_built_in() {
        return false;
    }
    let name = |container: NodeRef<'_>| part_of(container, "name").map_or("", NodeRef::text).to_owned();
    let present = (0..finder.base_length).filter(|index| !finder.removed.contains(index));
    let present = present.filter_map(|index| list.item(index));
    let count = finder.base_length - finder.removed.iter().filter(|&&index| index < finder.base_length).count();
    let (fault, meant) = match part_of(new, "image") {
        _ if count == 0 => return false,
        None => {
            let present = TruncatedList::first_of(count, present.map(name));
            let meant = near_miss(&name(new), present.first.iter().map(String::as_str)).map(str::to_owned);
            (MergeFault::ContainerWithoutImage { name: name(new), present }, meant)
        }
        Some(_) if cx.settings.options.allows_loss() => return false,
        // With a command of its own, it is plainly another container.
        Some(_) if new.get("command").or(new.get("args")).is_some() => return false,
        Some(image) => {
            let has_other_version = |old: &NodeRef<'_>| {
                part_of(*old, "image").is_some_and(|old| is_other_version(old.text(), image.text()))
            };
            // Pods have few containers, and the limit keeps a patch of thousands linear.
            let Some(meant) = present.take(MAX_COMPARED).find(has_other_version).map(name) else {
                return false;
            };
            (MergeFault::ContainerRunsSameImage { name: name(new), meant: meant.clone() }, Some(meant))
        }
    };
    let stated = new.get("name").unwrap_or(new);
    let problem = cx.problem(at, fault, stated);
    cx.raise(problem.maybe_suggest(stated, meant));
    true
}

const MAX_COMPARED: usize = 32;

/// Whether two image references differ, but only in their tag or digest.
fn is_other_version(one: &str, other: &str) -> bool {
    one != other && repository(one) == repository(other)
}

fn repository(image: &str) -> &str {
    let name = image.split_once('@').map_or(image, |(name, _digest)| name);
    let name = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(name, |(name, _tag)| name);
    let name = name.strip_prefix("docker.io/").unwrap_or(name);
    name.strip_prefix("library/").unwrap_or(name)
}
