//! Jobs to time: applications of a Deployment, a Service and a ConfigMap each, and a mix of patches on them.

/// How many applications share a `team` label.
const TEAM_SIZE: usize = 5;

pub struct Job {
    pub documents: Vec<String>,
    pub patches: Vec<Patch>,
}

pub struct Patch {
    /// In flow style. Other fields of the entry may follow it on further lines.
    pub target: Option<String>,
    pub text: String,
    /// Whom the patch is for and what it does, in yq's words.
    pub yq: Option<(String, String)>,
}

impl Patch {
    pub fn new(target: impl Into<String>, text: impl Into<String>) -> Self {
        Self { target: Some(target.into()), text: text.into(), yq: None }
    }
}

pub fn deployment(app: usize) -> String {
    let team = app / TEAM_SIZE;
    format!(
        "apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-{app}
  namespace: shop
  labels:
    app.kubernetes.io/name: app-{app}
    team: team-{team}
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: app-{app}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: app-{app}
    spec:
      serviceAccountName: app-{app}
      containers:
      - name: app
        image: registry.example.com/shop/app-{app}:1.4.2
        args:
        - serve
        - --port=8080
        ports:
        - name: http
          containerPort: 8080
        env:
        - name: LOG_LEVEL
          value: info
        - name: DATABASE_HOST
          value: db-{app}.shop.svc
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        readinessProbe:
          httpGet:
            path: /ready
            port: http
        volumeMounts:
        - name: settings
          mountPath: /etc/app
      volumes:
      - name: settings
        configMap:
          name: app-{app}
"
    )
}

fn service(app: usize) -> String {
    format!(
        "apiVersion: v1
kind: Service
metadata:
  name: app-{app}
  namespace: shop
  labels:
    app.kubernetes.io/name: app-{app}
spec:
  selector:
    app.kubernetes.io/name: app-{app}
  ports:
  - name: http
    port: 80
    targetPort: http
"
    )
}

fn config_map(app: usize) -> String {
    format!(
        "apiVersion: v1
kind: ConfigMap
metadata:
  name: app-{app}
  namespace: shop
data:
  mode: production
  settings.yaml: |
    cache:
      size: {app}
    upstream: http://app-{app}.shop.svc
"
    )
}

pub fn documents(count: usize) -> Vec<String> {
    (0..count).map(|index| [deployment, service, config_map][index % 3](index / 3)).collect()
}

/// Two strategic patches and three JSON patches in turn, four by name and one by label.
///
/// The strategic ones select by their header: with a `target`, kustomize takes many times longer over each.
fn patch(number: usize, apps: usize) -> Patch {
    let app = number * 7 % apps;
    let is_named = |kind| format!(r#".kind == "{kind}" and .metadata.name == "app-{app}""#);
    let strategic = |api, kind, body: String, edit| Patch {
        target: None,
        text: format!("apiVersion: {api}\nkind: {kind}\nmetadata:\n  name: app-{app}\n  namespace: shop\n{body}"),
        yq: Some((is_named(kind), edit)),
    };
    let by_name = |kind, text: String, edit| Patch {
        yq: Some((is_named(kind), edit)),
        ..Patch::new(format!("{{kind: {kind}, name: app-{app}}}"), text)
    };
    let container = ".spec.template.spec.containers[0]";
    match number % 5 {
        0 => {
            let body = format!(
                "- name: app\n  env:\n  - name: FLAG_{number}\n    value: enabled\n  resources:\n    limits:\n      memory: 1Gi\n"
            );
            let body = format!("spec:\n  template:\n    spec:\n      containers:\n{}", indented(&body, 6));
            let env = format!(r#".env = [{{"name": "FLAG_{number}", "value": "enabled"}}] + .env"#);
            strategic(
                "apps/v1",
                "Deployment",
                body,
                format!(r#"{container} |= ({env} | .resources.limits.memory = "1Gi")"#),
            )
        }
        1 => {
            let append =
                format!("- op: add\n  path: /spec/template/spec/containers/0/args/-\n  value: --flag-{number}\n");
            let text = format!("- op: replace\n  path: /spec/replicas\n  value: 5\n{append}");
            by_name("Deployment", text, format!(r#".spec.replicas = 5 | {container}.args += ["--flag-{number}"]"#))
        }
        2 => {
            let team = number / 5 % apps.div_ceil(TEAM_SIZE);
            let text =
                format!("- op: add\n  path: /spec/template/spec/nodeSelector\n  value:\n    pool: pool-{number}\n");
            let edit = format!(r#".spec.template.spec.nodeSelector.pool = "pool-{number}""#);
            Patch {
                yq: Some((format!(r#".metadata.labels.team == "team-{team}""#), edit)),
                ..Patch::new(format!("{{kind: Deployment, labelSelector: team=team-{team}}}"), text)
            }
        }
        3 => strategic(
            "v1",
            "ConfigMap",
            format!("data:\n  key-{number}: value\n"),
            format!(r#".data.key-{number} = "value""#),
        ),
        _ => {
            let text = "- op: add\n  path: /spec/type\n  value: NodePort\n".to_owned();
            by_name("Service", text, r#".spec.type = "NodePort""#.to_owned())
        }
    }
}

pub fn indented(text: &str, spaces: usize) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("{:spaces$}{line}\n", "") }).collect()
}

impl Job {
    pub fn mixed(resources: usize, patches: usize) -> Self {
        Self {
            documents: documents(resources),
            patches: (0..patches).map(|number| patch(number, resources / 3)).collect(),
        }
    }

    pub fn stream(&self) -> String {
        self.documents.join("---\n")
    }

    /// The entries of `patches`, which kustomize and krm-patch spell alike.
    pub fn entries(&self) -> String {
        let entry = |patch: &Patch| {
            let target = patch.target.as_ref().map(|target| format!("target: {target}\n  ")).unwrap_or_default();
            format!("- {target}patch: |\n{}", indented(&patch.text, 4))
        };
        self.patches.iter().map(entry).collect()
    }

    /// For a folder that has the stream in `resources.yaml`.
    pub fn kustomization(&self) -> String {
        format!("resources: [resources.yaml]\npatches:\n{}", self.entries())
    }

    /// `annotations` are the lines under that key, if any.
    pub fn config(&self, annotations: &str) -> String {
        let annotations = if annotations.is_empty() {
            String::new()
        } else {
            format!("  annotations:\n{}", indented(annotations, 4))
        };
        format!(
            "apiVersion: krm-patch.dev/v1\nkind: Patches\nmetadata:\n  name: job\n{annotations}spec:\n  patches:\n{}",
            indented(&self.entries(), 2)
        )
    }

    pub fn resource_list(&self) -> String {
        let items: String =
            self.documents.iter().map(|document| format!("- {}", &indented(document, 2)[2..])).collect();
        format!(
            "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n{items}functionConfig:\n{}",
            indented(&self.config(""), 2)
        )
    }

    pub fn yq_program(&self) -> Option<String> {
        let steps = self
            .patches
            .iter()
            .map(|patch| patch.yq.as_ref().map(|(selects, edit)| format!("with(select({selects}); {edit})")));
        Some(steps.collect::<Option<Vec<_>>>()?.join(" |\n"))
    }
}
