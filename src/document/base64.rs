//! A value in a Secret's `data`.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use krm_fn::yaml::{Encoding, Node, NodeRef};

use super::DocumentError;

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
