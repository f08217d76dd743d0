//! Kubernetes' label selectors, which targets use on labels and on annotations.

use krm_fn::yaml::NodeRef;

#[derive(Clone, Debug, Default)]
pub(crate) struct LabelSelector {
    pub source: Box<str>,
    requirements: Box<[Requirement]>,
}

#[derive(Clone, Debug)]
struct Requirement {
    key: String,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

impl LabelSelector {
    /// The error is the requirement that is malformed.
    pub fn parse(source: &str) -> Result<Self, String> {
        let mut in_set = false;
        let is_separator = |character| {
            in_set = (in_set || character == '(') && character != ')';
            character == ',' && !in_set
        };
        let texts = source.split(is_separator).map(str::trim).filter(|_| !source.trim().is_empty());
        let requirements =
            texts.map(|text| Requirement::parse(text).ok_or_else(|| text.to_owned())).collect::<Result<_, _>>()?;
        Ok(Self { source: source.into(), requirements })
    }

    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty()
    }

    pub fn matches(&self, labels: Option<NodeRef<'_>>) -> bool {
        self.requirements.iter().all(|Requirement { key, test }| {
            let value = labels.and_then(|labels| labels.get(key)).map(NodeRef::text);
            let is_among = |values: &[String]| values.iter().any(|wanted| Some(wanted.as_str()) == value);
            let number = || value?.parse::<i64>().ok();
            match test {
                Test::Exists => value.is_some(),
                Test::Absent => value.is_none(),
                Test::In(values) => is_among(values),
                Test::NotIn(values) => !is_among(values),
                Test::Above(bound) => number().is_some_and(|number| number > *bound),
                Test::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }

    /// The keys that it reads.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.requirements.iter().map(|requirement| requirement.key.as_str())
    }

    /// The keys that every match has, each with the values that it may have there; none means any.
    pub fn required(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.requirements.iter().filter_map(|Requirement { key, test }| match test {
            Test::In(values) => Some((key.as_str(), values.as_slice())),
            Test::Exists | Test::Above(_) | Test::Below(_) => Some((key.as_str(), [].as_slice())),
            Test::Absent | Test::NotIn(_) => None,
        })
    }
}

impl Requirement {
    fn parse(text: &str) -> Option<Self> {
        if let Some(key) = text.strip_prefix('!') {
            return Self::new(key.trim(), Test::Absent);
        }
        let (key, rest) =
            text.split_at(text.find(|c: char| c.is_whitespace() || "=!<>(".contains(c)).unwrap_or(text.len()));
        let rest = rest.trim_start();
        let one = |text: &str| Some(vec![value(text)?]);
        let set =
            |text: &str| text.trim().strip_prefix('(')?.strip_suffix(')')?.split(',').map(value).collect::<Option<_>>();
        let operator = ["==", "!=", "=", ">", "<", "in", "notin"]
            .into_iter()
            .find(|operator| rest.starts_with(operator))
            .unwrap_or("");
        let operand = &rest[operator.len()..];
        let test = match operator {
            "=" | "==" => Test::In(one(operand)?),
            "!=" => Test::NotIn(one(operand)?),
            "in" => Test::In(set(operand)?),
            "notin" => Test::NotIn(set(operand)?),
            ">" => Test::Above(operand.trim().parse().ok()?),
            "<" => Test::Below(operand.trim().parse().ok()?),
            _ => rest.is_empty().then_some(Test::Exists)?,
        };
        Self::new(key, test)
    }

    fn new(key: &str, test: Test) -> Option<Self> {
        (!key.is_empty() && key.splitn(2, '/').all(is_label_name)).then(|| Self { key: key.to_owned(), test })
    }
}

fn value(text: &str) -> Option<String> {
    Some(text.trim()).filter(|value| value.is_empty() || is_label_name(value)).map(str::to_owned)
}

/// Kubernetes' rule for a label's name and value, which also keeps a regular expression from passing as one.
fn is_label_name(text: &str) -> bool {
    let is_alphanumeric = |character: char| character.is_ascii_alphanumeric();
    text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|c| is_alphanumeric(c) || "-_.".contains(c))
}

#[cfg(test)]
mod tests {
    use krm_fn::yaml::Node;

    use super::*;

    #[test]
    fn selectors_follow_the_kubernetes_grammar() {
        let labels = Node::parse("{tier: web, example.com/size: 3, init: True, blank: ''}").unwrap();
        for (selector, matches) in [
            ("", true),
            ("tier=web", true),
            ("tier == web , init=True", true),
            ("tier=web,init=true", false),
            ("tier!=web", false),
            ("zone!=a", true),
            ("tier in (db, web)", true),
            ("tier notin (db,web)", false),
            ("zone notin (a),tier", true),
            ("zone", false),
            ("!zone", true),
            ("!tier", false),
            ("example.com/size>2", true),
            ("example.com/size>3", false),
            ("example.com/size<4", true),
            ("example.com/size<3", false),
            ("tier>1", false),
            ("blank=", true),
        ] {
            assert_eq!(LabelSelector::parse(selector).unwrap().matches(Some(labels.view())), matches, "{selector}");
        }
        for malformed in ["tier=w.*", "tier=a b", "tier: web", "tier in web", "a,,b", "=web", "size>x", "a=-b", "a/b/c"]
        {
            assert!(LabelSelector::parse(malformed).is_err(), "{malformed}");
        }
    }
}
