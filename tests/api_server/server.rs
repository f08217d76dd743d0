//! A throwaway kube-apiserver on loopback, with no nodes and no controllers.

use std::collections::HashMap;
use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

/// Admission that depends on what else a cluster holds, or that would call a webhook.
const DISABLED_ADMISSION: &str = "NamespaceLifecycle,ServiceAccount,Priority,RuntimeClass,PodSecurity,LimitRanger,\
    ResourceQuota,MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ValidatingAdmissionPolicy";

/// A program that ends with this value.
struct Process {
    name: &'static str,
    child: Child,
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Why the server refused a resource.
pub struct Rejection {
    /// The first field that it names, if any.
    pub field: String,
    pub message: String,
}

/// Where the resources of a kind are created.
struct Endpoint {
    plural: String,
    namespaced: bool,
}

pub struct Server {
    // Fields drop in order: the processes end before their folder goes.
    processes: Vec<Process>,
    folder: TempDir,
    agent: Agent,
    url: String,
    /// By `apiVersion`, then by kind.
    endpoints: HashMap<String, HashMap<String, Endpoint>>,
}

impl Server {
    /// Starts etcd, kube-apiserver and `kubectl proxy`. The proxy speaks TLS, so the tests need no library for it.
    pub fn start() -> Self {
        let listeners: [_; 4] = std::array::from_fn(|_| TcpListener::bind("127.0.0.1:0").unwrap());
        let [client, peer, secure, proxy] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let mut server = Self {
            processes: Vec::new(),
            folder: tempfile::tempdir().unwrap(),
            agent: config.timeout_global(Some(Duration::from_secs(120))).build().into(),
            url: format!("http://127.0.0.1:{proxy}"),
            endpoints: HashMap::new(),
        };
        let token = format!("{:032x}", fastrand::u128(..));
        fs::write(server.folder.path().join("tokens"), format!("{token},judge,judge,system:masters\n")).unwrap();
        fs::write(server.folder.path().join("kubeconfig"), "").unwrap();

        let (client, peer) = (format!("http://127.0.0.1:{client}"), format!("http://127.0.0.1:{peer}"));
        let etcd = format!(
            "--data-dir=data --listen-client-urls={client} --advertise-client-urls={client} --listen-peer-urls={peer} \
             --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        );
        server.spawn("etcd", &etcd);
        // The server writes its own certificate first, and that key then serves for service accounts too.
        let api_server = format!(
            "--etcd-servers={client} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={secure} \
             --endpoint-reconciler-type=none --cert-dir=. --token-auth-file=tokens --authorization-mode=RBAC \
             --service-account-issuer=judge --service-account-key-file=apiserver.key \
             --service-account-signing-key-file=apiserver.key --service-cluster-ip-range=10.96.0.0/12 \
             --allow-privileged --disable-admission-plugins={DISABLED_ADMISSION}"
        );
        server.spawn("kube-apiserver", &api_server);
        server.wait_for("a certificate", |server| server.folder.path().join("apiserver.key").exists());
        let kubectl = format!(
            "proxy --address=127.0.0.1 --port={proxy} --kubeconfig=kubeconfig --cache-dir=cache \
             --server=https://127.0.0.1:{secure} --certificate-authority=apiserver.crt --token={token}"
        );
        server.spawn("kubectl", &kubectl);
        server.wait_for("readiness", |server| server.get("/readyz").is_some());
        server
    }

    fn spawn(&mut self, name: &'static str, arguments: &str) {
        let log = File::create(self.folder.path().join(format!("{name}.log"))).unwrap();
        // `setpriv` has the kernel end the program even if the test is killed and drops nothing.
        let mut command = Command::new("setpriv");
        command.args(["--pdeathsig=KILL", name]).args(arguments.split(' ')).current_dir(self.folder.path());
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn().expect("setpriv is missing");
        self.processes.push(Process { name, child });
    }

    fn wait_for(&mut self, what: &str, mut is_ready: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !is_ready(self) {
            for Process { name, child } in &mut self.processes {
                if child.try_wait().unwrap().is_some() {
                    let log = fs::read_to_string(self.folder.path().join(format!("{name}.log"))).unwrap();
                    panic!("{name} has ended. `scripts/install-tools` installs it. Its log:\n{log}");
                }
            }
            assert!(Instant::now() < deadline, "gave up waiting for {what}");
            sleep(Duration::from_millis(200));
        }
    }

    fn get(&self, path: &str) -> Option<String> {
        let mut response = self.agent.get(format!("{}{path}", self.url)).call().ok()?;
        response.body_mut().read_to_string().ok().filter(|_| response.status().is_success())
    }

    fn post(&self, path: &str, resource: &Value) -> Result<(), Rejection> {
        let request = self.agent.post(format!("{}{path}", self.url)).content_type("application/json");
        let mut response = request.send(resource.to_string()).unwrap();
        let body = response.body_mut().read_to_string().unwrap();
        // A name that is taken is only noticed after validation.
        if matches!(response.status().as_u16(), 201 | 409) {
            return Ok(());
        }
        let status: Value = serde_json::from_str(&body).unwrap_or_else(|_| panic!("{path} answers {body}"));
        assert!(!matches!(response.status().as_u16(), 401 | 404 | 429 | 502..), "{path} answers {body}");
        let cause = status.pointer("/details/causes/0").unwrap_or(&status);
        let text = |key: &str| cause[key].as_str().unwrap_or_default().to_owned();
        Err(Rejection { field: text("field"), message: text("message") })
    }

    /// Installs the definitions, and waits until their kinds are served. Returns how many the server took.
    pub fn install<'a>(&mut self, definitions: impl Iterator<Item = &'a Value>) -> usize {
        let mut paths = Vec::new();
        for mut definition in definitions.cloned() {
            // The server would call a conversion webhook.
            definition["spec"]["conversion"] = json!({"strategy": "None"});
            if self.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &definition).is_ok() {
                let spec = &definition["spec"];
                let served = spec["versions"].as_array().unwrap().iter().find(|version| version["served"] == true);
                paths.extend(served.map(|version| {
                    let parts = [&spec["group"], &version["name"], &spec["names"]["plural"]];
                    format!("/apis/{}", parts.map(|part| part.as_str().unwrap()).join("/"))
                }));
            }
        }
        for path in &paths {
            self.wait_for(path, |server| server.get(path).is_some());
        }
        paths.len()
    }

    fn discover(&self, prefix: &str) -> HashMap<String, Endpoint> {
        let list: Value = self.get(prefix).map_or(Value::Null, |body| serde_json::from_str(&body).unwrap());
        let creatable = list["resources"].as_array().into_iter().flatten().filter_map(|resource| {
            let plural = resource["name"].as_str().filter(|name| !name.contains('/'))?.to_owned();
            let endpoint = Endpoint { plural, namespaced: resource["namespaced"] == true };
            let kind = resource["kind"].as_str()?.to_owned();
            resource["verbs"].as_array()?.contains(&json!("create")).then_some((kind, endpoint))
        });
        creatable.collect()
    }

    /// Creates the resource as a dry run, with strict field validation. `None` for a kind that is not served.
    pub fn validate(&mut self, resource: &Value) -> Option<Result<(), Rejection>> {
        let is_path = |text: &&str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-./".contains(&byte));
        let api_version = resource["apiVersion"].as_str().filter(is_path)?;
        let prefix = format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" });
        if !self.endpoints.contains_key(api_version) {
            self.endpoints.insert(api_version.to_owned(), self.discover(&prefix));
        }
        let Endpoint { plural, namespaced } = self.endpoints[api_version].get(resource["kind"].as_str()?)?;
        // A namespace that cannot stand in a URL is invalid, and the server rejects it for differing from `default`.
        let namespace = resource["metadata"]["namespace"].as_str().filter(is_path);
        let namespace = namespace.filter(|name| !name.is_empty() && !name.contains(['/', '.'])).unwrap_or("default");
        let scope = if *namespaced { format!("/namespaces/{namespace}") } else { String::new() };
        Some(self.post(&format!("{prefix}{scope}/{plural}?dryRun=All&fieldValidation=Strict"), resource))
    }
}
