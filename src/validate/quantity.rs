//! Kubernetes' quantities, such as `512Mi` and `100m`.

const SUFFIXES: [(&str, f64); 16] = [
    ("", 1.0),
    ("n", 1e-9),
    ("u", 1e-6),
    ("m", 1e-3),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
    ("E", 1e18),
    ("Ki", (1_u64 << 10) as f64),
    ("Mi", (1_u64 << 20) as f64),
    ("Gi", (1_u64 << 30) as f64),
    ("Ti", (1_u64 << 40) as f64),
    ("Pi", (1_u64 << 50) as f64),
    ("Ei", (1_u64 << 60) as f64),
];

/// The amount that `text` stands for, if the API server reads it as a quantity.
pub(super) fn parse(text: &str) -> Option<f64> {
    let (number, suffix) = split(Some(text.trim()).filter(|text| !text.is_empty())?);
    // The server reads a number with no digits as zero.
    let number = if matches!(number.trim_start_matches(['+', '-']), "" | ".") { 0.0 } else { number.parse().ok()? };
    let scale = match SUFFIXES.iter().find(|(known, _)| *known == suffix) {
        Some(&(_, scale)) => scale,
        None => 10_f64.powi(suffix.strip_prefix(['e', 'E'])?.parse().ok()?),
    };
    // Dividing by a whole number keeps `100m` equal to `0.1`.
    Some(if scale < 1.0 { number / scale.recip().round() } else { number * scale })
}

/// The quantity that `text` was probably meant to be: `512Mi` for `512MB`.
pub(super) fn correct(text: &str) -> Option<String> {
    let (number, unit) = split(text.trim());
    number.parse::<f64>().ok()?;
    let suffix = match unit.trim() {
        "m" => "m",
        unit => match unit.to_ascii_lowercase().as_str() {
            "b" | "core" | "cores" | "cpu" | "cpus" => "",
            "k" | "kb" | "ki" | "kib" => "Ki",
            "m" | "mb" | "mi" | "mib" => "Mi",
            "g" | "gb" | "gi" | "gib" => "Gi",
            "t" | "tb" | "ti" | "tib" => "Ti",
            _ => return None,
        },
    };
    Some([number, suffix].concat())
}

fn split(text: &str) -> (&str, &str) {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    text.split_at(text.len() - suffix.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_have_amounts_and_typos_have_corrections() {
        for (text, amount) in [("100m", 0.1), ("1.5Ki", 1536.0), ("-2", -2.0), ("1e3", 1e3), ("2E", 2e18), (".5", 0.5)]
        {
            assert_eq!(parse(text), Some(amount), "{text}");
        }
        for (text, meant) in [
            ("512MB", Some("512Mi")),
            ("1gi", Some("1Gi")),
            ("2 Gi", Some("2Gi")),
            ("500 m", Some("500m")),
            ("2 cores", Some("2")),
            ("1.2.3", None),
            ("lots", None),
            ("", None),
        ] {
            assert_eq!((parse(text), correct(text).as_deref()), (None, meant), "{text}");
        }
    }
}
