//! Checks the rule cases of `tests/rules/server-*.yaml` against the server, so that none states a rule that it lacks.

use std::fs;
use std::path::Path;

use crate::corpus::parse;
use crate::server::Server;

/// In these files, a case's patch only adds to its frame.
const TOPICS: [&str; 5] = ["access", "data", "network", "pods", "workloads"];

/// The cases that expect an error for what the server accepts, or none for what it rejects.
pub fn disagreements(server: &mut Server) -> Vec<String> {
    let mut found = Vec::new();
    for topic in TOPICS {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/rules/server-{topic}.yaml"));
        for group in parse(&fs::read_to_string(file).unwrap())[0].as_array().unwrap() {
            for case in group["cases"].as_array().unwrap() {
                let resource = group["frame"].as_str().unwrap().replace("HERE", case["patch"].as_str().unwrap());
                match (server.validate(&parse(&resource)[0]).unwrap(), case.get("error")) {
                    (Ok(()), Some(_)) => found.push(format!("{}: accepted", case["name"])),
                    // A rejection with no field means that the case is malformed, and never reached its rule.
                    (Err(rejection), error) if error.is_none() || rejection.field.is_empty() => {
                        found.push(format!("{}: {}", case["name"], rejection.message));
                    }
                    _ => {}
                }
            }
        }
    }
    found
}
