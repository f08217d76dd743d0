//! Strings that hold a YAML or JSON document: parsed once, and encoded once however many edits they take.

use std::sync::{Arc, OnceLock};

use super::error::SyntaxError;
use super::node::{Embedded, Node, Repr};
use super::source::Source;
use super::stream::Stream;
use super::view::{NodeRef, View};

/// Why a value cannot be treated as a document.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NotADocument {
    /// It is not a string, or the string holds no map or list.
    #[error("it holds no YAML or JSON map or list")]
    Scalar,
    /// The string is not YAML or JSON, or holds several documents.
    #[error("it is not one YAML or JSON document ({0})")]
    Syntax(#[from] SyntaxError),
}

impl NodeRef<'_> {
    /// The map or list that this string holds. A string of only blanks and comments holds an empty map.
    pub fn document(self) -> Result<Node, NotADocument> {
        Ok(root_of(&self.document_stream()?)?.unwrap_or_else(Node::map))
    }

    fn document_stream(self) -> Result<Stream, NotADocument> {
        match self.0 {
            View::Edited(Node(Repr::Embedded(embedded))) => Ok(embedded.stream.clone()),
            _ => match self.remembered_document() {
                Some(source) => Ok(Stream::of_source(source)),
                None => Ok(Stream::parse(self.as_str().ok_or(NotADocument::Scalar)?)?),
            },
        }
    }

    fn remembered_document(self) -> Option<Arc<Source>> {
        let string = self.parsed()?;
        string.source.documents.lock().ok()?.get(&string.index).cloned()
    }

    /// Caches the parsed form of a long string for the next edit.
    fn remember_document(self, source: Arc<Source>) {
        const SHORTEST: usize = 4 << 10;
        if let Some(string) = self.parsed().filter(|string| string.value().len() >= SHORTEST)
            && let Ok(mut documents) = string.source.documents.lock()
        {
            documents.insert(string.index, source);
        }
    }
}

impl Node {
    /// Runs `change` on the map or list that this string holds. The string keeps its format and comments.
    ///
    /// ```
    /// # use krm_fn::yaml::Node;
    /// let mut settings = Node::from("{\"size\": 10}\n");
    /// settings.edit_document(|root| root.set("mode", "lru"))?;
    /// assert_eq!(settings.view().text(), "{\"size\": 10, \"mode\": \"lru\"}\n");
    /// # Ok::<(), krm_fn::yaml::NotADocument>(())
    /// ```
    pub fn edit_document<R>(&mut self, change: impl FnOnce(&mut Node) -> R) -> Result<R, NotADocument> {
        if let Repr::Embedded(embedded) = &mut self.0 {
            let embedded = Arc::make_mut(embedded);
            embedded.text = OnceLock::new();
            return Ok(change(embedded.stream.only_document_mut()));
        }
        let mut stream = self.view().document_stream()?;
        let before = root_of(&stream)?.unwrap_or_else(Node::map);
        let mut root = before.clone();
        let result = change(&mut root);
        if root.is(&before) {
            self.view().remember_document(stream.source);
        } else {
            *stream.only_document_mut() = root;
            let origin = self.origin().map(Self::parsed);
            *self = Self(Repr::Embedded(Arc::new(Embedded { stream, text: OnceLock::new(), origin })));
        }
        Ok(result)
    }
}

fn root_of(stream: &Stream) -> Result<Option<Node>, NotADocument> {
    match stream.only_document()? {
        Some(root) if root.kind().is_scalar() => Err(NotADocument::Scalar),
        root => Ok(root.cloned()),
    }
}
