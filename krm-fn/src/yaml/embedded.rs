//! Strings that hold a document: parsed once, and encoded once however many edits they take.

use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use super::error::SyntaxError;
use super::node::{Embedded, Node, Repr};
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

/// The way back from data to the text of a string, for a format that this crate does not know.
pub trait Encoding: Send + Sync + RefUnwindSafe {
    /// The text that holds `root`.
    fn encode(&self, root: NodeRef<'_>) -> String;
}

/// What a string holds in a format of your own; see [`Node::edit_decoded`].
#[derive(Clone)]
pub struct Decoded {
    /// The format's name.
    pub format: &'static str,
    /// The data.
    pub root: Node,
    /// It may keep the text that was read, to change no more of it than it must.
    pub encoding: Arc<dyn Encoding>,
}

#[derive(Clone)]
pub(super) enum Content {
    Yaml(Stream),
    Other(Decoded),
}

impl Content {
    pub fn encode(&self) -> String {
        match self {
            Self::Yaml(stream) => stream.to_string(),
            Self::Other(decoded) => decoded.encoding.encode(decoded.root.view()),
        }
    }
}

impl NodeRef<'_> {
    /// The map or list that this string holds. A string of only blanks and comments holds an empty map.
    pub fn document(self) -> Result<Node, NotADocument> {
        Ok(root_of(&self.document_stream()?)?.unwrap_or_else(Node::map))
    }

    /// Whether this string is kept as a parsed YAML or JSON document. Unlike its text, that is free to ask for.
    pub fn is_parsed_document(self) -> bool {
        matches!(self.content(), Some(Content::Yaml(_)))
    }

    /// What [`Node::edit_decoded`] has kept of this string, if anything.
    pub fn decoded(self) -> Option<Decoded> {
        if let Content::Other(decoded) = self.content()? { Some(decoded) } else { None }
    }

    fn document_stream(self) -> Result<Stream, NotADocument> {
        match self.content() {
            Some(Content::Yaml(stream)) => Ok(stream),
            _ => Ok(Stream::parse(self.as_str().ok_or(NotADocument::Scalar)?)?),
        }
    }

    fn content(self) -> Option<Content> {
        match self.0 {
            View::Edited(Node(Repr::Embedded(embedded))) => Some(embedded.content.clone()),
            View::Edited(_) => None,
            View::Parsed(string) => string.source.documents.lock().ok()?.get(&string.index).cloned(),
        }
    }

    /// Caches the parsed form of a long string for the next edit.
    fn remember(self, content: Content) {
        const SHORTEST: usize = 4 << 10;
        if let Some(string) = self.parsed().filter(|string| string.value().len() >= SHORTEST)
            && let Ok(mut documents) = string.source.documents.lock()
        {
            documents.insert(string.index, content);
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
        if self.view().is_parsed_document()
            && let Some(Content::Yaml(stream)) = self.content_mut()
        {
            return Ok(change(stream.only_document_mut()));
        }
        let mut stream = self.view().document_stream()?;
        let before = root_of(&stream)?.unwrap_or_else(Node::map);
        let mut root = before.clone();
        let result = change(&mut root);
        if root.is(&before) {
            self.view().remember(Content::Yaml(stream));
        } else {
            *stream.only_document_mut() = root;
            self.embed(Content::Yaml(stream));
        }
        Ok(result)
    }

    /// Runs `change` on what this string holds in a format of your own. However many edits follow each other, `decode`
    /// runs for the first, and the text is encoded when it is next read.
    pub fn edit_decoded<R, E>(
        &mut self,
        format: &'static str,
        decode: impl FnOnce(NodeRef<'_>) -> Result<(Node, Arc<dyn Encoding>), E>,
        change: impl FnOnce(&mut Node) -> R,
    ) -> Result<R, E> {
        if self.view().decoded().is_some_and(|decoded| decoded.format == format)
            && let Some(Content::Other(decoded)) = self.content_mut()
        {
            return Ok(change(&mut decoded.root));
        }
        let (before, encoding) = match self.view().decoded().filter(|decoded| decoded.format == format) {
            Some(decoded) => (decoded.root, decoded.encoding),
            None => decode(self.view())?,
        };
        let mut root = before.clone();
        let result = change(&mut root);
        let is_unchanged = root.is(&before);
        let content = Content::Other(Decoded { format, root, encoding });
        if is_unchanged {
            self.view().remember(content);
        } else {
            self.embed(content);
        }
        Ok(result)
    }

    /// The content of a string that was edited before.
    fn content_mut(&mut self) -> Option<&mut Content> {
        let Repr::Embedded(embedded) = &mut self.0 else { return None };
        let embedded = Arc::make_mut(embedded);
        embedded.text = OnceLock::new();
        Some(&mut embedded.content)
    }

    fn embed(&mut self, content: Content) {
        let origin = self.origin().map(Self::parsed);
        *self = Self(Repr::Embedded(Arc::new(Embedded { content, text: OnceLock::new(), origin })));
    }
}

fn root_of(stream: &Stream) -> Result<Option<Node>, NotADocument> {
    match stream.only_document()? {
        Some(root) if root.kind().is_scalar() => Err(NotADocument::Scalar),
        root => Ok(root.cloned()),
    }
}
