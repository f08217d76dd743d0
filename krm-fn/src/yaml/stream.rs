//! A YAML or JSON text of any number of documents.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

use super::error::{SyntaxError, SyntaxErrorKind};
use super::node::{Item, Node};
use super::source::{Parsed, Source};
use super::tree::Opening;
use super::view::NodeRef;
use super::{MAX_INPUT_BYTES, write};

/// The documents of a text. `to_string` and [`Stream::write_to`] give the text back, with your edits.
#[derive(Clone)]
pub struct Stream {
    pub(super) source: Arc<Source>,
    documents: Vec<Item>,
}

impl Stream {
    /// Reads YAML or JSON.
    pub fn parse(text: impl Into<String>) -> Result<Self, SyntaxError> {
        Source::parse(text.into()).map(Self::of_source)
    }

    pub(super) fn of_source(source: Arc<Source>) -> Self {
        let roots = source.tree.documents.iter().map(|document| Parsed { source: &source, index: document.root });
        let documents = roots.map(Item::parsed).collect();
        Self { source, documents }
    }

    /// Reads YAML or JSON in UTF-8, and stops reading as soon as the input is past [`MAX_INPUT_BYTES`].
    pub fn read(input: impl Read) -> io::Result<Result<Self, SyntaxError>> {
        let mut bytes = Vec::new();
        input.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_INPUT_BYTES {
            return Ok(Err(SyntaxError::at(SyntaxErrorKind::TooLarge, "", 0)));
        }
        bytes.shrink_to_fit();
        Ok(String::from_utf8(bytes).map_or_else(
            |error| {
                let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
                Err(SyntaxError::at(SyntaxErrorKind::NotUtf8, &valid, valid.len()))
            },
            Self::parse,
        ))
    }

    /// The text as it was read.
    pub fn source(&self) -> &str {
        &self.source.text
    }

    /// Every document; an empty one is null.
    pub fn documents(&self) -> &[Item] {
        &self.documents
    }

    /// The documents, to edit, add to, remove from or reorder.
    pub fn documents_mut(&mut self) -> &mut Vec<Item> {
        &mut self.documents
    }

    /// The documents that are not empty.
    pub fn roots(&self) -> impl Iterator<Item = &Node> {
        self.documents.iter().map(|document| &document.value).filter(|root| !root.view().is_null())
    }

    /// Writes the text, a part at a time.
    pub fn write_to(&self, output: &mut dyn io::Write) -> io::Result<()> {
        write::stream(&self.source, &self.documents, Some(output)).map(drop)
    }

    /// The first document that follows a `...` with no `---`. kubectl ignores it.
    pub(crate) fn document_without_separator(&self) -> Option<NodeRef<'_>> {
        let bare = self.source.tree.documents.iter().skip(1).find(|document| document.opening == Opening::Bare)?;
        Some(Parsed { source: &self.source, index: bare.root }.into())
    }

    pub(super) fn only_document(&self) -> Result<Option<&Node>, SyntaxError> {
        let mut roots = self.roots();
        let first = roots.next();
        match roots.next() {
            None => Ok(first),
            Some(second) => {
                let at = second.origin().map_or(0, Parsed::start);
                Err(SyntaxError::at(SyntaxErrorKind::SeveralDocuments, self.source(), at))
            }
        }
    }

    pub(super) fn only_document_mut(&mut self) -> &mut Node {
        if self.documents.is_empty() {
            self.documents.push(Node::null().into());
        }
        let index = self.documents.iter().position(|document| !document.value.view().is_null()).unwrap_or(0);
        &mut self.documents[index].value
    }
}

impl Node {
    /// Reads a YAML or JSON text of one document. An empty text is null.
    pub fn parse(text: impl Into<String>) -> Result<Self, SyntaxError> {
        Ok(Stream::parse(text)?.only_document()?.cloned().unwrap_or_else(Self::null))
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&write::stream(&self.source, &self.documents, None).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.roots()).finish()
    }
}
