//! Jobs and CronJobs.

use super::pod::{self, Owner};
use super::{Field, Format, Reason, labels, schedule};

const COUNTS: [&str; 7] = [
    "parallelism",
    "completions",
    "activeDeadlineSeconds",
    "backoffLimit",
    "backoffLimitPerIndex",
    "maxFailedIndexes",
    "ttlSecondsAfterFinished",
];

pub(super) fn check_job(root: Field) {
    let spec = root.require("spec");
    check_spec(spec);
    let (manual, selector) = (spec.get("manualSelector"), spec.get("selector"));
    if manual.is_true() {
        labels::check_selector(spec.require_because("selector", "`manualSelector` needs it"));
        labels::check_selects(selector, spec.get_path(&["template", "metadata", "labels"]));
    } else if !manual.is_placeholder() {
        // The server adds labels of its own to the selector, and tolerates only those.
        for (_, label) in selector.get("matchLabels").fields().filter(|(key, _)| !is_generated_label(key)) {
            label.forbid("a Job gets its selector from the server, unless `manualSelector` is true");
        }
    }
}

fn is_generated_label(key: &str) -> bool {
    matches!(key.strip_prefix("batch.kubernetes.io/").unwrap_or(key), "job-name" | "controller-uid")
}

pub(super) fn check_cron_job(root: Field) {
    let spec = root.require("spec");
    let times = spec.require("schedule");
    if let Some(detail) = times.as_str().filter(|text| !text.is_empty()).and_then(schedule::fault) {
        times.report(Reason::Invalid, detail);
    }
    let zone = spec.get("timeZone");
    zone.invalid_if(zone.as_str().is_some_and(|name| !may_be_time_zone(name)), "must be a name such as Europe/Berlin");
    spec.not_negative(&["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"]);
    let job = spec.require("jobTemplate").require("spec");
    check_spec(job);
    job.get("selector").forbid("a CronJob's Jobs get their selector from the server");
    job.get("manualSelector").invalid_if(job.get("manualSelector").is_true(), "may not be true in a CronJob");
}

/// Whether the name is shaped like one of the tz database. Which of them a server has depends on its machine.
fn may_be_time_zone(name: &str) -> bool {
    let is_part = |part: &str| {
        (1..=14).contains(&part.len())
            && part.starts_with(|first: char| first.is_ascii_alphabetic())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+-".contains(&byte))
    };
    name.split('/').all(is_part) && name.contains(char::is_uppercase) && name != "Local"
}

fn check_spec(spec: Field) {
    if !spec.is_changed() {
        return;
    }
    spec.not_negative(&COUNTS);
    spec.not_empty(&["completionMode", "managedBy", "podReplacementPolicy"]);
    spec.get("managedBy").must_be(Format::PrefixedName);
    check_completion_mode(spec);
    let template = spec.require("template");
    pod::check_template(template, Owner::default());

    let pod = template.get("spec");
    let restart = pod.get("restartPolicy");
    if pod.is_map() && restart.str_or("Always") == Some("Always") {
        restart.report(Reason::Unsupported, "a Job's pods must have OnFailure or Never, and the default is Always");
    }
    let failure_policy = spec.get("podFailurePolicy");
    if failure_policy.is_present() {
        restart.invalid_if(restart.as_str() == Some("OnFailure"), "must be Never with a `podFailurePolicy`");
        spec.get("podReplacementPolicy").one_of(&["Failed"]);
        failure_policy.get("rules").at_most_items(20).items().for_each(|rule| check_failure_rule(rule, pod));
    }
}

fn check_completion_mode(spec: Field) {
    match spec.get("completionMode").str_or("NonIndexed") {
        // With neither number, both are 1.
        Some("Indexed") if spec.get("parallelism").is_present() => {
            spec.require_because("completions", "`completionMode: Indexed` needs it");
        }
        Some("NonIndexed") => {
            for key in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] {
                spec.get(key).forbid("is only for `completionMode: Indexed`");
            }
        }
        _ => {}
    }
    let most_failed = spec.get("maxFailedIndexes");
    if most_failed.is_present() {
        spec.require_because("backoffLimitPerIndex", "`maxFailedIndexes` needs it");
        let numbers = most_failed.as_integer().zip(spec.get("completions").as_integer());
        most_failed.invalid_if(numbers.is_some_and(|(failed, all)| failed > all), "must not be above `completions`");
    }
}

fn check_failure_rule(rule: Field, pod: Field) {
    rule.require("action");
    rule.exactly_one_of(&["onExitCodes", "onPodConditions"]);
    for condition in rule.get("onPodConditions").items() {
        condition.require("type").must_be(Format::QualifiedName);
        condition.get("status").one_of(&["True", "False", "Unknown"]);
    }
    let exit = rule.get("onExitCodes");
    let (is_in, mut previous) = (exit.require("operator").as_str() == Some("In"), None);
    for code in exit.require("values").items().filter(|code| code.as_integer().is_some()) {
        code.invalid_if(is_in && code.as_integer() == Some(0), "may not be 0 with `operator: In`");
        code.invalid_if(code.as_integer() <= previous, "must be above the code before it");
        previous = code.as_integer();
    }
    let container = exit.get("containerName");
    if container.as_str().is_some_and(|name| !pod::may_have_container(pod, name)) {
        container.report(Reason::NotFound, "the pod has no container of this name");
    }
}
