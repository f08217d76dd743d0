//! Catches a mistyped container name, which would otherwise add a container that cannot run.

use krm_fn::yaml::{Node, NodeRef};

use super::editor::Editor;
use super::finder::Finder;
use crate::nearest::near_miss;
use crate::problem::{MergeFault, TruncatedList};
use crate::schema::{SchemaCursor, part_of};

impl Editor<'_> {
    /// A new container with no image, beside those of a built-in kind, is one of them under a wrong name.
    pub(super) fn refuses_container(
        &mut self,
        new: NodeRef<'_>,
        place: SchemaCursor<'_>,
        list: NodeRef<'_>,
        finder: &Finder<'_>,
    ) -> bool {
        if !place.is_container() || !place.is_built_in() || part_of(new, "image").is_some() {
            return false;
        }
        let name = |container: NodeRef<'_>| part_of(container, "name").map_or("", NodeRef::text).to_owned();
        let present = (0..finder.base_length).filter(|index| !finder.gone.contains(index));
        let count = finder.base_length - finder.gone.iter().filter(|&&index| index < finder.base_length).count();
        let present = TruncatedList::first_of(count, present.filter_map(|index| list.item(index)).map(name));
        let is_refused = present.count > 0;
        if is_refused {
            let meant = near_miss(&name(new), present.first.iter().map(String::as_str)).map(Node::from);
            let stated = new.get("name").unwrap_or(new);
            let problem = self.problem(MergeFault::ContainerWithoutImage { name: name(new), present }, stated);
            self.raise(meant.into_iter().fold(problem, |problem, meant| problem.suggest(stated, meant)));
        }
        is_refused
    }
}
