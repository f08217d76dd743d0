//! The API server's rules that no schema states, in a file for each kind.
//!
//! A false refusal is worse than a miss. So a rule is left out if it depends on a cluster's flags or contents, and takes
//! the looser form if a newer server has relaxed it.

mod admission_policy;
mod autoscaler;
mod checks;
mod config_map;
mod crd;
mod crd_schema;
mod disruption_budget;
mod formats;
mod ingress;
mod job;
mod labels;
mod metadata;
mod network_policy;
mod pod;
mod quota;
mod rbac;
mod schedule;
mod secret;
mod service;
mod storage;
mod webhook;
mod workload;

use krm_fn::Resource;

use self::formats::Format;
use super::field::Field;
use super::violation::Reason;
use crate::target::pod_template_path;

/// Checks a resource of any kind.
pub(super) fn check(resource: &Resource, root: Field) {
    metadata::check(resource, root);
    let reads_metadata =
        matches!(resource.kind(), "CustomResourceDefinition" | "Ingress" | "Pod" | "PriorityClass" | "Secret");
    if reads_metadata || is_changed_outside_metadata(root) {
        check_kind(resource, root);
    }
}

fn is_changed_outside_metadata(root: Field) -> bool {
    let has_lost_a_key = root.before().is_some_and(|before| before.len() > root.len());
    has_lost_a_key || root.changed_fields().any(|(key, _)| key != "metadata")
}

fn check_kind(resource: &Resource, root: Field) {
    let api = resource.api_version();
    // Older versions of most kinds had other fields or defaults, and get the checks of a custom kind.
    match (api.group, api.version, resource.kind()) {
        ("", "v1", "ConfigMap") => config_map::check(root),
        ("", "v1", "LimitRange") => quota::check_limit_range(root),
        ("", "v1", "PersistentVolume") => storage::check_volume(root),
        ("", "v1", "PersistentVolumeClaim") => storage::check_claim_spec(root.require("spec")),
        ("", "v1", "Pod") => pod::check_pod(root),
        ("", "v1", "PodTemplate") => pod::check_template(root.require("template"), pod::Owner::default()),
        ("", "v1", "ReplicationController") => workload::check_replication_controller(root),
        ("", "v1", "ResourceQuota") => quota::check_resource_quota(root),
        ("", "v1", "Secret") => secret::check(root),
        ("", "v1", "Service") => service::check(root),
        ("admissionregistration.k8s.io", "v1", "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration") => {
            webhook::check(root);
        }
        ("admissionregistration.k8s.io", "v1", "ValidatingAdmissionPolicy") => admission_policy::check(root),
        ("admissionregistration.k8s.io", "v1", "ValidatingAdmissionPolicyBinding") => {
            admission_policy::check_binding(root);
        }
        ("apiextensions.k8s.io", "v1", "CustomResourceDefinition") => crd::check(root),
        ("apps", "v1", "DaemonSet") => workload::check_daemon_set(root),
        ("apps", "v1", "Deployment") => workload::check_deployment(root),
        ("apps", "v1", "ReplicaSet") => workload::check_replica_set(root),
        ("apps", "v1", "StatefulSet") => workload::check_stateful_set(root),
        ("autoscaling", "v1" | "v2" | "v2beta2", "HorizontalPodAutoscaler") => autoscaler::check(root),
        ("batch", _, "CronJob") => job::check_cron_job(root),
        ("batch", "v1", "Job") => job::check_job(root),
        ("networking.k8s.io", "v1", "Ingress") => ingress::check(root),
        ("networking.k8s.io", "v1", "IngressClass") => ingress::check_class(root),
        ("networking.k8s.io", "v1", "NetworkPolicy") => network_policy::check(root),
        ("policy", _, "PodDisruptionBudget") => disruption_budget::check(root),
        (rbac::GROUP, _, "ClusterRole") => rbac::check_role(root, rbac::Scope::Cluster),
        (rbac::GROUP, _, "ClusterRoleBinding") => rbac::check_binding(root, rbac::Scope::Cluster),
        (rbac::GROUP, _, "Role") => rbac::check_role(root, rbac::Scope::Namespace),
        (rbac::GROUP, _, "RoleBinding") => rbac::check_binding(root, rbac::Scope::Namespace),
        ("scheduling.k8s.io", "v1", "PriorityClass") => quota::check_priority_class(root),
        ("storage.k8s.io", "v1", "StorageClass") => storage::check_class(root),
        _ => {
            if let Some(keys) = pod_template_path(resource) {
                pod::check_template(root.get_path(keys), pod::Owner::custom(resource, root));
            }
        }
    }
}
