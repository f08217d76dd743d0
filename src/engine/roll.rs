//! `rollWorkloads`: a checksum of each changed ConfigMap and Secret on the pod templates that use it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use krm_fn::Resource;
use krm_fn::yaml::{Node, NodeRef};
use sha2::{Digest, Sha256};

use super::Application;
use super::pass::Pass;
use crate::edit::{Change, Editable, Editor, Purpose};
use crate::patch::Verdict;
use crate::path::{Path, Step};
use crate::problem::RunFault;
use crate::target::{Role, pod_template_path};

const PREFIX: &str = "checksum.krm-patch.dev/";
const DATA_FIELDS: [&str; 3] = ["data", "binaryData", "stringData"];
const ANNOTATIONS: [&str; 2] = ["metadata", "annotations"];

/// Where a pod's spec names a ConfigMap or Secret. `*` is each item. An image pull secret is read anew for each pull.
const REFERENCES: [(&str, &str); 12] = [
    ("ConfigMap", "volumes/*/configMap/name"),
    ("ConfigMap", "volumes/*/projected/sources/*/configMap/name"),
    ("ConfigMap", "containers/*/env/*/valueFrom/configMapKeyRef/name"),
    ("ConfigMap", "containers/*/envFrom/*/configMapRef/name"),
    ("ConfigMap", "initContainers/*/env/*/valueFrom/configMapKeyRef/name"),
    ("ConfigMap", "initContainers/*/envFrom/*/configMapRef/name"),
    ("Secret", "volumes/*/secret/secretName"),
    ("Secret", "volumes/*/projected/sources/*/secret/name"),
    ("Secret", "containers/*/env/*/valueFrom/secretKeyRef/name"),
    ("Secret", "containers/*/envFrom/*/secretRef/name"),
    ("Secret", "initContainers/*/env/*/valueFrom/secretKeyRef/name"),
    ("Secret", "initContainers/*/envFrom/*/secretRef/name"),
];

/// What the patches did to one ConfigMap or Secret. Each field is an index into the log.
#[derive(Default)]
struct Patched {
    /// The last application that changed its data, unless the changes cancel out.
    changed: Option<usize>,
    /// The last such application with `rollWorkloads`.
    changed_with_option: Option<usize>,
    /// The last application with `rollWorkloads`, whether or not it changed anything.
    met_with_option: Option<usize>,
}

impl Pass<'_> {
    pub(super) fn roll_workloads(&mut self) {
        let patched = self.patched_configs();
        if patched.is_empty() {
            return;
        }
        let with_option = self.log.iter().filter(|done| self.plan.patches[done.patch].options.roll_workloads);
        let with_option: HashSet<_> = with_option.map(|application| application.resource).collect();
        let may_roll = !with_option.is_empty();
        let mut checksums = HashMap::default();
        let mut last_writers = if may_roll { self.last_writers_of_annotations() } else { HashMap::default() };
        // Without the option, all that can happen to a workload is a warning about its chart's checksum.
        for (workload, configs) in self.users_of(&patched, |workload| may_roll || !chart_checksums(workload).is_empty())
        {
            for config in configs {
                let Patched { changed, changed_with_option, met_with_option } = patched[&config];
                let key = annotation_key(&self.subjects[config].resource);
                let has_key =
                    template_annotations(&self.subjects[workload].resource).and_then(|all| all.get(&key)).is_some();
                // The option may also stand on a patch for the workload.
                let asked_for = changed_with_option.or(changed.filter(|_| with_option.contains(&workload)));
                // Where files are rewritten, the change was made by an earlier run, and the data may have moved on.
                if let Some(cause) = asked_for.or(met_with_option.filter(|_| has_key)) {
                    let checksum = checksums.entry(config).or_insert_with(|| checksum(&self.subjects[config].resource));
                    // The log is in the order of the patches, and must still replay.
                    let patch = last_writers.entry(workload).or_default();
                    *patch = self.log[cause].patch.max(*patch);
                    self.annotate(workload, (config, &key, checksum), *patch);
                } else if let Some(cause) = changed {
                    self.warn_of_stale_checksum(workload, cause);
                }
            }
        }
        self.log.sort_by_key(|application| application.patch);
    }

    /// For each workload, the last patch that changed its template's annotations or what holds them.
    fn last_writers_of_annotations(&self) -> HashMap<usize, usize> {
        let writes = |application: &&Application| {
            pod_template_path(&self.subjects[application.resource].resource).is_some_and(|template| {
                let path = Path::of_keys(&[template, &ANNOTATIONS].concat());
                application
                    .changes
                    .iter()
                    .any(|change| change.path.starts_with(&path) || path.starts_with(&change.path))
            })
        };
        self.log.iter().filter(writes).map(|application| (application.resource, application.patch)).collect()
    }

    /// By the index of the resource.
    fn patched_configs(&self) -> BTreeMap<usize, Patched> {
        let mut configs = BTreeMap::<_, Patched>::new();
        for (index, application) in self.log.iter().enumerate().filter(|(_, done)| done.verdict == Verdict::Applied) {
            let has_option = self.plan.patches[application.patch].options.roll_workloads;
            let changes_data = data_change(application).is_some();
            if (has_option || changes_data) && self.is_config(application.resource) {
                let patched = configs.entry(application.resource).or_default();
                patched.changed = changes_data.then_some(index).or(patched.changed);
                patched.changed_with_option =
                    (changes_data && has_option).then_some(index).or(patched.changed_with_option);
                patched.met_with_option = has_option.then_some(index).or(patched.met_with_option);
            }
        }
        for (&config, patched) in &mut configs {
            let (before, after) = (&self.originals[config].root, &self.subjects[config].resource.root);
            if DATA_FIELDS.iter().all(|field| before.get(field) == after.get(field)) {
                (patched.changed, patched.changed_with_option) = (None, None);
            }
        }
        configs
    }

    fn is_config(&self, resource: usize) -> bool {
        let subject = &self.subjects[resource];
        subject.role == Role::Ordinary
            && matches!(subject.resource.kind(), "ConfigMap" | "Secret")
            && subject.resource.api_version().group.is_empty()
    }

    /// Each wanted workload, with those of these configs that it uses.
    fn users_of(
        &self,
        configs: &BTreeMap<usize, Patched>,
        is_wanted: impl Fn(&Resource) -> bool,
    ) -> Vec<(usize, BTreeSet<usize>)> {
        // kustomize renames a resource at once, and the references to it only at the end of the build.
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for &config in configs.keys() {
            let resource = &self.subjects[config].resource;
            for name in resource.earlier_ids().map(|id| id.name).chain([resource.name()]) {
                by_name.entry((resource.kind(), resource.effective_namespace(), name)).or_default().push(config);
            }
        }
        let workloads = self.subjects.iter().enumerate().filter(|(_, subject)| subject.role == Role::Ordinary);
        let users = workloads.filter(|(_, subject)| is_wanted(&subject.resource)).filter_map(|(workload, subject)| {
            let (spec, namespace) =
                (restartable_template(&subject.resource)?.get("spec")?, subject.resource.effective_namespace());
            let names = REFERENCES
                .iter()
                .flat_map(|&(kind, path)| values_at(spec, path).into_iter().map(move |name| (kind, name)));
            let used = names.filter_map(|(kind, name)| by_name.get(&(kind, namespace, name.text())));
            Some((workload, used.flatten().copied().collect()))
        });
        users.collect()
    }

    fn annotate(&mut self, workload: usize, (config, key, checksum): (usize, &str, &str), patch: usize) {
        let resource = &mut self.subjects[workload].resource;
        let origin = &self.plan.patches[patch].origin;
        let keys = [pod_template_path(resource).unwrap_or_default(), &ANNOTATIONS, &[key]].concat();
        // The first key that leads to no map gets all the rest.
        let leads_to_map =
            |length: &usize| resource.root.view().get_path(&keys[..*length]).is_some_and(NodeRef::is_map);
        let depth = (1..keys.len()).take_while(leads_to_map).count();
        let value = keys[depth + 1..].iter().rfold(Node::from(checksum), |inner, key| Node::from_iter([(key, inner)]));
        self.budget.start_patch(key.len() + checksum.len());
        let mut editor = Editor::new(&mut self.budget);
        Editable::root(&mut resource.root)
            .field_at(&keys[..depth], &mut |map| editor.set_field(map, keys[depth], value.clone(), origin.root.view()));
        editor.source = Some(config);
        DATA_FIELDS.iter().for_each(|field| editor.note_read(Path::of_keys(&[field]), Purpose::Compute));
        let reads = std::mem::take(&mut editor.reads).into();
        let (changes, problems) = editor.finish();
        let problems = problems.into_iter().map(|problem| problem.within(origin)).collect();
        let (verdict, changes) = (Verdict::Applied, changes.into());
        self.record(
            Application { patch, resource: workload, verdict, changes, reads, lists: Box::default() },
            problems,
        );
    }

    /// A chart computes its `checksum/…` annotation before the patch runs.
    fn warn_of_stale_checksum(&mut self, workload: usize, cause: usize) {
        let (resource, application) = (&self.subjects[workload].resource, &self.log[cause]);
        let current = chart_checksums(resource);
        if let Some(change) = data_change(application)
            .filter(|_| !current.is_empty() && current == chart_checksums(&self.originals[workload]))
        {
            let problem =
                self.caused_by(RunFault::StaleChecksum { workload: resource.id() }, application.patch, change);
            self.problems.add_on(problem, application.resource, &self.originals);
        }
    }
}

fn data_change(application: &Application) -> Option<&Change> {
    application.changes.iter().find(|change| match change.path.steps().next() {
        Some(step) => DATA_FIELDS.map(Step::Key).contains(&step),
        None => true,
    })
}

/// An annotation does not restart a Pod, and the API server refuses any change to the template of a Job.
fn restartable_template(resource: &Resource) -> Option<NodeRef<'_>> {
    let is_fixed = || matches!((resource.api_version().group, resource.kind()), ("", "Pod") | ("batch", "Job"));
    resource.root.view().get_path(pod_template_path(resource).filter(|_| !is_fixed())?)
}

fn template_annotations(resource: &Resource) -> Option<NodeRef<'_>> {
    restartable_template(resource)?.get_path(&ANNOTATIONS)
}

fn chart_checksums(resource: &Resource) -> Vec<(&str, NodeRef<'_>)> {
    let annotations = template_annotations(resource).into_iter().flat_map(NodeRef::fields);
    annotations.filter(|(key, _)| key.starts_with("checksum/")).collect()
}

fn values_at<'a>(root: NodeRef<'a>, path: &str) -> Vec<NodeRef<'a>> {
    path.split('/').fold(vec![root], |values, step| match step {
        "*" => values.into_iter().flat_map(NodeRef::items).collect(),
        key => values.into_iter().filter_map(|value| value.get(key)).collect(),
    })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn annotation_key(config: &Resource) -> String {
    const LONGEST_NAME: usize = 63;
    let name = format!("{}.{}", config.kind().to_lowercase(), config.name());
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || ".-".contains(character);
    if name.len() <= LONGEST_NAME && name.chars().all(is_allowed) {
        return [PREFIX, &name].concat();
    }
    let start: String = name.chars().filter(|&character| is_allowed(character)).take(LONGEST_NAME - 9).collect();
    format!("{PREFIX}{start}-{}", hex(&Sha256::digest(&name)[..4]))
}

/// It depends on the data alone, and not on the order of keys or on quotes.
fn checksum(config: &Resource) -> String {
    /// Whoever may read pods can test guesses at a Secret against its checksum, so each guess is made slow.
    const SECRET_ROUNDS: u32 = 10_000;
    let mut hasher = Sha256::new();
    for field in DATA_FIELDS {
        let entries = config.root.get(field).into_iter().flat_map(NodeRef::fields);
        let entries: BTreeMap<_, _> = entries.map(|(key, value)| (key, value.text())).collect();
        for part in entries.into_iter().flat_map(|(key, text)| [field, key, text]) {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
    }
    let rounds = if config.kind() == "Secret" { SECRET_ROUNDS } else { 1 };
    let salt = format!("{}/{}", config.effective_namespace(), config.name());
    hex(&pbkdf2::pbkdf2_hmac_array::<Sha256, 8>(&hasher.finalize(), salt.as_bytes(), rounds))
}
