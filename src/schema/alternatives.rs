//! Fields that exclude each other. Setting one drops the others, since the API rejects them together.

use krm_fn::Resource;
use krm_fn::yaml::NodeRef;

use super::SchemaCursor;
use super::shapes::name_ends_in;
use crate::path::{Location, Step};

/// The kinds that have rules which no schema states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WellKnownKind {
    HelmRelease,
    Rollout,
    Issuer,
    Other,
}

impl WellKnownKind {
    pub fn of(resource: &Resource) -> Self {
        match (resource.api_version().group, resource.kind()) {
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Self::HelmRelease,
            ("argoproj.io", "Rollout") => Self::Rollout,
            ("cert-manager.io", "Issuer" | "ClusterIssuer") => Self::Issuer,
            _ => Self::Other,
        }
    }
}

type Names = &'static [&'static str];

#[derive(Clone, Copy)]
enum Rule {
    OneOf(Names),
    /// One of all the type's fields but these.
    OneOfAllBut(Names),
    /// Each value of one field rules out some others.
    ByValue {
        field: &'static str,
        rules_out: &'static [(&'static str, Names)],
    },
}

const fn by_type(rules_out: &'static [(&'static str, Names)]) -> Rule {
    Rule::ByValue { field: "type", rules_out }
}

const ROLLING_UPDATE: &str = "rollingUpdate";
const UPDATE_STRATEGY: Rule = by_type(&[("Recreate", &[ROLLING_UPDATE]), ("OnDelete", &[ROLLING_UPDATE])]);
const PROFILE: Rule = by_type(&[("RuntimeDefault", &["localhostProfile"]), ("Unconfined", &["localhostProfile"])]);
const TOLERATION: Rule = Rule::ByValue { field: "operator", rules_out: &[("Exists", &["value"])] };
const METRIC_TARGET: Rule = by_type(&[
    ("Utilization", &["value", "averageValue"]),
    ("AverageValue", &["value", "averageUtilization"]),
    ("Value", &["averageValue", "averageUtilization"]),
]);
const NOT_FOR_CLUSTER_IP: Names = &[
    "externalTrafficPolicy",
    "allocateLoadBalancerNodePorts",
    "healthCheckNodePort",
    "loadBalancerClass",
    "loadBalancerIP",
    "loadBalancerSourceRanges",
];
const SERVICE: Rule = by_type(&[
    ("ClusterIP", NOT_FOR_CLUSTER_IP),
    ("ExternalName", NOT_FOR_CLUSTER_IP),
    ("NodePort", NOT_FOR_CLUSTER_IP.split_at(1).1),
]);
/// The fields of a PersistentVolume's `spec` that are not its source.
pub(crate) const VOLUME_SETTINGS: Names = &[
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];

fn rule_of_type(type_name: &str) -> Option<Rule> {
    Some(match type_name {
        "core.v1.EnvVar" => Rule::OneOf(&["value", "valueFrom"]),
        "core.v1.EnvVarSource" | "core.v1.LifecycleHandler" => Rule::OneOfAllBut(&[]),
        "core.v1.Volume" => Rule::OneOfAllBut(&["name"]),
        "core.v1.PersistentVolumeSpec" => Rule::OneOfAllBut(VOLUME_SETTINGS),
        "core.v1.Probe" => Rule::OneOf(&["exec", "grpc", "httpGet", "tcpSocket"]),
        "core.v1.VolumeMount" => Rule::OneOf(&["subPath", "subPathExpr"]),
        "networking.v1.ServiceBackendPort" => Rule::OneOf(&["name", "number"]),
        "policy.v1.PodDisruptionBudgetSpec" => Rule::OneOf(&["minAvailable", "maxUnavailable"]),
        "apps.v1.DeploymentStrategy" | "apps.v1.DaemonSetUpdateStrategy" | "apps.v1.StatefulSetUpdateStrategy" => {
            UPDATE_STRATEGY
        }
        "core.v1.ServiceSpec" => SERVICE,
        "core.v1.SeccompProfile" | "core.v1.AppArmorProfile" => PROFILE,
        "autoscaling.v2.MetricTarget" => METRIC_TARGET,
        _ => return None,
    })
}

fn rule_by_location(at: Location<'_>, kind: WellKnownKind) -> Option<Rule> {
    let mut steps = at.steps_back();
    match kind {
        WellKnownKind::HelmRelease if at.is_at(&["spec"]) => Some(Rule::OneOf(&["chart", "chartRef"])),
        WellKnownKind::Rollout if at.is_at(&["spec", "strategy"]) => Some(Rule::OneOf(&["canary", "blueGreen"])),
        WellKnownKind::Issuer if at.is_at(&["spec"]) => {
            Some(Rule::OneOf(&["acme", "ca", "selfSigned", "vault", "venafi"]))
        }
        _ => match (steps.next()?, steps.next()?) {
            (Step::Item { .. }, Step::Key(list)) if name_ends_in(list, "tolerations") => Some(TOLERATION),
            _ => None,
        },
    }
}

impl SchemaCursor<'_> {
    /// Whether the built-in type here has fields that exclude each other.
    pub fn has_alternatives(self) -> bool {
        self.type_name().and_then(rule_of_type).is_some()
    }
}

/// The rule for one map.
#[derive(Clone, Copy)]
pub(crate) struct Alternatives<'a> {
    rule: Rule,
    schema: SchemaCursor<'a>,
}

impl<'a> Alternatives<'a> {
    pub fn at(at: Location<'_>, schema: SchemaCursor<'a>, kind: WellKnownKind) -> Option<Self> {
        let rule = schema.type_name().and_then(rule_of_type).or_else(|| rule_by_location(at, kind))?;
        Some(Self { rule, schema })
    }

    /// The fields of `patch` that choose an alternative.
    pub fn chosen<'n>(self, patch: NodeRef<'n>) -> Vec<&'n str> {
        let chooses = |key: &str| match self.rule {
            Rule::OneOf(names) => names.contains(&key),
            Rule::OneOfAllBut(names) => !names.contains(&key) && self.schema.has_named_field(key),
            Rule::ByValue { field, rules_out } => {
                key == field || rules_out.iter().any(|(_, names)| names.contains(&key))
            }
        };
        let is_set =
            |value: NodeRef<'_>| !value.is_null() && value.get("$patch").is_none_or(|it| it.text() != "delete");
        patch.fields().filter(|&(key, value)| chooses(key) && is_set(value)).map(|(key, _)| key).collect()
    }

    /// The fields of `base` that the choice of `patch` rules out, and that `patch` does not state itself.
    pub fn displaced<'n>(self, base: NodeRef<'n>, patch: NodeRef<'_>) -> Vec<&'n str> {
        let chosen = self.chosen(patch);
        let mut displaced = if chosen.is_empty() { Vec::new() } else { self.chosen(base) };
        displaced.retain(|key| patch.get(key).is_none());
        if let Rule::ByValue { field, .. } = self.rule {
            // A Service with external IPs is reached from outside whatever its type.
            let has_external_ips =
                [patch, base].iter().any(|map| map.get("externalIPs").is_some_and(|ips| !ips.is_empty()));
            let is_ruled_out = |key: &str| match key {
                // To ask for a rolling update is to ask for the default type, which has it.
                _ if key == field => {
                    chosen.contains(&ROLLING_UPDATE) && self.ruled_out_by(base).contains(&ROLLING_UPDATE)
                }
                "externalTrafficPolicy" if has_external_ips => false,
                _ => patch.get(field) != base.get(field) && self.ruled_out_by(patch).contains(&key),
            };
            displaced.retain(|key| is_ruled_out(key));
        }
        displaced
    }

    /// Whether `patch` changes a Service to a type whose ports have no `nodePort`.
    pub fn drops_node_ports(self, base: NodeRef<'_>, patch: NodeRef<'_>) -> bool {
        patch.get("type") != base.get("type") && self.ruled_out_by(patch) == NOT_FOR_CLUSTER_IP
    }

    fn ruled_out_by(self, map: NodeRef<'_>) -> Names {
        let Rule::ByValue { field, rules_out } = self.rule else { return &[] };
        let value = map.get(field).map(NodeRef::text);
        rules_out.iter().find(|(own, _)| Some(*own) == value).map_or(&[], |(_, names)| names)
    }
}
