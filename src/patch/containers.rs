//! Catches a mistyped container name, which would otherwise add a container that cannot run.

use krm_fn::yaml::NodeRef;

use super::Context;
use crate::align::Finder;
use crate::nearest::near_miss;
use crate::path::Location;
use crate::problem::{MergeFault, TruncatedList};
use crate::schema::{SchemaCursor, part_of};

/// A new container with no image, beside those of a built-in kind, is one of them under a wrong name.
pub(super) fn refuse_without_image(
    cx: &mut Context<'_>,
    (list, at): (NodeRef<'_>, Location<'_>),
    finder: &Finder<'_>,
    new: NodeRef<'_>,
    schema: SchemaCursor<'_>,
) -> bool {
    if !schema.is_container() || !schema.is_built_in() || part_of(new, "image").is_some() {
        return false;
    }
    let name = |container: NodeRef<'_>| part_of(container, "name").map_or("", NodeRef::text).to_owned();
    let present = (0..finder.base_length).filter(|index| !finder.gone.contains(index));
    let count = finder.base_length - finder.gone.iter().filter(|&&index| index < finder.base_length).count();
    if count == 0 {
        return false;
    }
    let present = TruncatedList::first_of(count, present.filter_map(|index| list.item(index)).map(name));
    let meant = near_miss(&name(new), present.first.iter().map(String::as_str)).map(str::to_owned);
    let stated = new.get("name").unwrap_or(new);
    let problem = cx.problem(at, MergeFault::ContainerWithoutImage { name: name(new), present }, stated);
    cx.raise(problem.maybe_suggest(stated, meant));
    true
}
