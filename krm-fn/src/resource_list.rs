//! A function's input and output: a ResourceList, or a plain stream of resources.

use std::io;

use crate::host::Host;
use crate::input_error::InputError;
use crate::lists::{self, Extracted, InputId, Nesting};
use crate::resource::Resource;
use crate::results::{FunctionResult, Severity, StringPool};
use crate::yaml::{Item, Kind, Node, NodeRef, Stream};

/// Resources, with the config and results of a function. It is written in the form that it was read in.
#[derive(Clone, Debug)]
pub struct ResourceList {
    /// The resources, with those of any `kind: List` among them. Edit, remove, add or reorder them.
    pub items: Vec<Resource>,
    /// The function's config. A plain stream has none.
    pub function_config: Option<Resource>,
    /// The results of this run, written after any that came with the input. A plain stream cannot carry them.
    pub results: Vec<FunctionResult>,
    host: Host,
    id: InputId,
    nesting: Nesting,
    stream: Stream,
    /// The index of the document that is the ResourceList.
    wrapper: Option<usize>,
}

impl TryFrom<Stream> for ResourceList {
    type Error = InputError;

    fn try_from(stream: Stream) -> Result<Self, InputError> {
        if let Some(document) = stream.document_without_separator() {
            return Err(InputError::missing_separator(document));
        }
        let documents = stream.documents().iter().map(|document| document.value.view());
        let is_wrapper = |root: NodeRef<'_>| root.get("kind").is_some_and(|kind| kind.text() == "ResourceList");
        let wrapper =
            documents.clone().enumerate().find(|(_, root)| !root.is_null()).filter(|&(_, root)| is_wrapper(root));
        let id = InputId::unique();
        let (extracted, config) = match wrapper {
            Some((_, root)) => {
                if let Some(second) = stream.roots().nth(1) {
                    return Err(InputError::shape("nothing after the ResourceList", second.view()));
                }
                let items = optional_field(root, "items", Kind::List)?;
                let config = optional_field(root, "functionConfig", Kind::Map)?.filter(|config| !config.is_empty());
                (lists::extract(id, items.into_iter().flat_map(NodeRef::items)), config)
            }
            None => (lists::extract(id, documents), None),
        };
        let Extracted { resources: items, nesting, host } = extracted?;
        let host = config.into_iter().fold(host, Host::after_seeing);
        let function_config = config.map(|config| config.to_node().into());
        let wrapper = wrapper.map(|(index, _)| index);
        Ok(Self { items, function_config, results: Vec::new(), host, id, nesting, stream, wrapper })
    }
}

fn optional_field<'a>(root: NodeRef<'a>, key: &str, kind: Kind) -> Result<Option<NodeRef<'a>>, InputError> {
    match root.get(key).filter(|part| !part.is_null()) {
        Some(part) if part.kind() != kind => {
            Err(InputError::shape(if kind == Kind::List { "a list of items" } else { "a config" }, part))
        }
        part => Ok(part),
    }
}

impl ResourceList {
    /// Reads YAML or JSON text.
    pub fn parse(text: impl Into<String>) -> Result<Self, InputError> {
        Stream::parse(text)?.try_into()
    }

    /// Reads YAML or JSON from a file or a pipe.
    pub fn read(input: impl io::Read) -> Result<Self, InputError> {
        Stream::read(input)??.try_into()
    }

    /// The program that sent the input.
    pub fn host(&self) -> Host {
        self.host
    }

    /// Whether the input was a plain stream rather than a ResourceList.
    pub fn is_plain(&self) -> bool {
        self.wrapper.is_none()
    }

    /// Whether any result is an error.
    pub fn has_failed(&self) -> bool {
        self.results.iter().any(|result| result.severity() == Severity::Error)
    }

    /// The input, as it was read.
    pub fn input(&self) -> &Stream {
        &self.stream
    }

    /// The output. If any result is an error, the items are the unchanged ones from the input.
    pub fn output(&self) -> Stream {
        let mut stream = self.stream.clone();
        let put_back = |roots: &mut _| {
            if !self.has_failed() {
                lists::put_back(self.id, self.nesting, roots, &self.items);
            }
        };
        match self.wrapper {
            None => put_back(stream.documents_mut()),
            Some(index) => {
                let root = &mut stream.documents_mut()[index].value;
                edit_list(root, "items", put_back);
                edit_list(root, "results", |results| {
                    let strings = &mut StringPool::default();
                    results.extend(self.results.iter().map(|result| result.to_node(strings).into()))
                });
            }
        }
        stream
    }
}

/// Edits a list that may be missing or null, and leaves it so if it gets no items.
fn edit_list(root: &mut Node, key: &str, change: impl FnOnce(&mut Vec<Item>)) {
    if root.get(key).is_some_and(NodeRef::is_list) {
        root.edit(key, |list| list.edit_items(change));
        return;
    }
    let mut list = Node::list();
    list.edit_items(change);
    if !list.view().is_empty() {
        root.set(key, list);
    }
}
