//! The comments by which Flux's image automation finds the lines to rewrite.

use krm_fn::yaml::NodeRef;

/// The line of the first value that has such a comment. Flux sees none inside a string.
pub(crate) fn image_marker_line(node: NodeRef<'_>) -> Option<usize> {
    let Some(span) = node.span().filter(|_| node.kind().is_scalar()) else {
        return node.children().find_map(image_marker_line);
    };
    let rest = span.source().get(span.range().end..).filter(|_| !span.text().contains('\n'))?;
    let comment = rest.trim_start_matches([' ', '\t', ',', '}', ']']).strip_prefix('#')?.lines().next()?;
    comment.contains("\"$imagepolicy\"").then(|| span.line())
}

#[cfg(test)]
mod tests {
    use krm_fn::yaml::Node;

    use super::*;

    #[test]
    fn a_marker_counts_only_behind_a_value() {
        for (text, line) in [
            ("a: 1\nb:\n- c: x:1 MARKER\n", Some(3)),
            ("a: 1\r\nb: \"x:1\"\tMARKER\r\n", Some(2)),
            ("a: 1 # other\nb: 2\n", None),
            ("a: 1\n# b: 2 MARKER\n", None),
            ("a: |\n  b: 2 MARKER\n", None),
        ] {
            let root = Node::parse(text.replace("MARKER", r#"# {"$imagepolicy": "flux-system:web"}"#)).unwrap();
            assert_eq!(image_marker_line(root.view()), line, "{text}");
        }
    }
}
