//! Several YAML documents, as a list. The empty ones are no items, and stay where they are.

use std::sync::Arc;

use krm_fn::yaml::{Encoding, Item, Node, NodeRef, Stream};

use super::DocumentError;
use super::pairing::{Paired, pair};

struct Documents(Stream);

pub(super) fn decode(text: &str) -> Result<(Node, Arc<dyn Encoding>), DocumentError> {
    let stream = Stream::parse(text).map_err(DocumentError::Yaml)?;
    Ok((Node::list_of(stream.roots().cloned()), Arc::new(Documents(stream))))
}

impl Encoding for Documents {
    fn encode(&self, root: NodeRef<'_>) -> String {
        let old: Vec<_> = self.0.roots().map(Node::view).collect();
        let new: Vec<_> = if root.is_list() { root.items().collect() } else { vec![root] };
        let mut written = self.0.documents().iter().cloned().peekable();
        let mut documents = Vec::new();
        for paired in pair(&old, &new) {
            documents.extend(std::iter::from_fn(|| written.next_if(|document| document.value.view().is_null())));
            match paired {
                Paired::Removed(_) => _ = written.next(),
                Paired::Added(value) => documents.push(Item::from(value)),
                Paired::Kept(_, value) => documents.extend(written.next().map(|mut document| {
                    document.value = value.to_node();
                    document
                })),
            }
        }
        documents.extend(written);
        let mut stream = self.0.clone();
        *stream.documents_mut() = documents;
        stream.to_string()
    }
}
