//! How the cases ended, and the two rates.

use std::collections::BTreeMap;
use std::fmt;

use crate::changes::Change;
use crate::server::Rejection;

/// How many examples of each group are printed.
const EXAMPLES: usize = 2;

pub enum Outcome {
    /// The server rejects the change, and krm-patch stopped.
    Stopped,
    /// The server rejects the change as it is spelt, and accepts what krm-patch wrote: a quoted number, say.
    Corrected,
    /// The server rejects what krm-patch wrote.
    Missed(Rejection),
    Passed,
    /// The server accepts the change, and krm-patch stopped with this message.
    Refused(String),
}

/// Examples, by what went wrong in them.
#[derive(Default)]
struct Groups(BTreeMap<String, Vec<String>>);

impl Groups {
    fn add(&mut self, group: String, change: &Change<'_>, message: &str) {
        let (resource, message) = (change.resource, message.lines().take(4).collect::<Vec<_>>().join(" "));
        let (kind, name, operations) =
            (&resource["kind"], &resource["metadata"]["name"], change.operations.to_string());
        let example = format!("{:?} in {kind} {name}: {operations:.300}\n        {message:.400}", change.kind);
        self.0.entry(group).or_default().push(example);
    }

    fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}

impl fmt::Display for Groups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut groups: Vec<_> = self.0.iter().collect();
        groups.sort_by_key(|(_, examples)| std::cmp::Reverse(examples.len()));
        for (group, examples) in groups {
            writeln!(f, "{:4} {group}", examples.len())?;
            examples.iter().take(EXAMPLES).try_for_each(|example| writeln!(f, "      {example}"))?;
        }
        Ok(())
    }
}

/// The field's last key and the start of the message, without quoted values and numbers.
fn group_of(rejection: &Rejection) -> String {
    let key = rejection.field.split('[').map(|part| part.rsplit(']').next().unwrap()).collect::<String>();
    let unquoted = rejection.message.split('"').step_by(2).collect::<String>().replace(char::is_numeric, "");
    format!("{}: {unquoted:.90}", key.rsplit('.').next().unwrap())
}

#[derive(Default)]
pub struct Tally {
    pub stopped: usize,
    corrected: usize,
    pub passed: usize,
    missed: Groups,
    refused: Groups,
}

impl Tally {
    pub fn add(&mut self, change: &Change<'_>, outcome: Outcome) {
        match outcome {
            Outcome::Stopped => self.stopped += 1,
            Outcome::Corrected => self.corrected += 1,
            Outcome::Passed => self.passed += 1,
            Outcome::Missed(rejection) => {
                self.missed.add(group_of(&rejection), change, &format!("{}: {}", rejection.field, rejection.message));
            }
            Outcome::Refused(message) => {
                let code = message.split(':').next().unwrap();
                self.refused.add(format!("{code} after {:?}", change.kind), change, &message);
            }
        }
    }

    /// The percentage of the server's rejections that krm-patch stopped. Corrected changes count on neither side.
    pub fn stopped_rate(&self) -> f64 {
        100.0 * self.stopped as f64 / (self.stopped + self.missed.count()) as f64
    }

    /// The percentage of the changes that the server accepts which krm-patch stopped.
    pub fn refused_rate(&self) -> f64 {
        100.0 * self.refused.count() as f64 / (self.passed + self.refused.count()) as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stopped, corrected, passed, missed, refused } = self;
        writeln!(f, "Missed:\n{missed}\nRefused, though the server accepts them:\n{refused}")?;
        let (rejected, accepted) = (stopped + missed.count(), passed + refused.count());
        writeln!(f, "Stopped {stopped} of {rejected} changes that the server rejects: {:.2}%", self.stopped_rate())?;
        writeln!(f, "Stopped {} of {accepted} changes that it accepts: {:.2}%", refused.count(), self.refused_rate())?;
        write!(f, "Wrote {corrected} other mistakes in a form that it accepts")
    }
}
