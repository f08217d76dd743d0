//! A value in a Secret's `data`.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use krm_fn::yaml::{Encoding, Node, NodeRef};

use super::{DocumentError, format_around};
use crate::path::{Location, Step};

/// The text as it was. Kubernetes passes over line ends in it, which `base64` writes after 76 characters.
struct Base64(String);

pub(super) fn decode(text: &str) -> Result<(Node, Arc<dyn Encoding>), DocumentError> {
    let bytes = STANDARD.decode(text.replace(['\r', '\n'], "")).map_err(|_| DocumentError::NotBase64)?;
    let decoded = String::from_utf8(bytes).map_err(|_| DocumentError::Binary)?;
    Ok((decoded.into(), Arc::new(Base64(text.to_owned()))))
}

impl Encoding for Base64 {
    fn encode(&self, root: NodeRef<'_>) -> String {
        let encoded = STANDARD.encode(root.text());
        let body = self.0.trim_end_matches(['\r', '\n']);
        let width = body.find(['\r', '\n']).filter(|&width| width > 0).unwrap_or(usize::MAX);
        let lines: Vec<_> = encoded.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
        lines.join(super::splices::line_end_of(&self.0)) + &self.0[body.len()..]
    }
}

/// How a field holds text. In a map such as `data`, this is said of its values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Base64,
    Plain,
    /// It may want either, as `caBundle` wants base64.
    Unknown,
}

impl Storage {
    /// For a location in a resource of this kind.
    pub fn at(kind: &str, at: Location<'_>) -> Self {
        let steps: Vec<_> = at.steps_back().collect();
        let in_document = &steps[..steps.iter().take_while(|step| !matches!(step, Step::Document(_))).count()];
        let may_be_base64 =
            |name: &str| ["-data", "cabundle", "base64", "b64"].iter().any(|end| name.to_lowercase().ends_with(end));
        match (&steps[..], in_document) {
            ([Step::Key(map)] | [_, Step::Key(map)], _) => match (kind, *map) {
                ("Secret", "data") | ("ConfigMap", "binaryData") => Self::Base64,
                ("Secret", "stringData") | ("ConfigMap", "data") => Self::Plain,
                _ => Self::Unknown,
            },
            // The document may be a Secret itself, or a kubeconfig.
            (_, [Step::Key("data"), ..] | [_, Step::Key("data"), ..]) => Self::Unknown,
            _ if format_around(at).is_some() && !may_be_base64(at.field_name()) => Self::Plain,
            _ => Self::Unknown,
        }
    }

    /// A value that was stored like this, as `other` stores it.
    pub fn convert(self, value: NodeRef<'_>, other: Self) -> Result<Node, DocumentError> {
        let convert_text = |value: NodeRef<'_>| match (self, value.as_text()) {
            (Self::Base64, Some(text)) => decode(text).map(|(decoded, _)| decoded),
            (_, Some(text)) => Ok(STANDARD.encode(text).into()),
            (_, None) => Ok(value.to_node()),
        };
        if self == other || self == Self::Unknown || other == Self::Unknown {
            Ok(value.to_node())
        } else if value.is_map() {
            value.fields().map(|(key, value)| Ok((key, convert_text(value)?))).collect()
        } else {
            convert_text(value)
        }
    }
}
