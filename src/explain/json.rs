//! An explanation as one JSON object.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Explanation;
use super::model::ProblemReport;
use crate::problem::quote::is_unsafe;

impl Explanation<'_> {
    /// Writes the explanation as a JSON object, ending in a newline.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(SafeForTerminal(out), self)?;
        writeln!(out)
    }
}

impl Serialize for Explanation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("failed", &self.run.has_failed())?;
        object.serialize_entry("patches", &Streamed(|| self.patches()))?;
        if self.focus.field.is_some() {
            object.serialize_entry("fields", &Streamed(|| self.fields()))?;
        }
        object.serialize_entry("deadWeight", &Streamed(|| self.dead_weight()))?;
        object.serialize_entry("uncheckedRules", &self.unchecked_rules())?;
        object.serialize_entry("problems", &Streamed(|| self.run.problems.iter().map(ProblemReport::from)))?;
        object.end()
    }
}

/// An array whose items are made as they are written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// JSON lets a string hold some characters that a terminal would obey. `serde_json` never splits one between writes.
struct SafeForTerminal<'w>(&'w mut dyn Write);

impl Write for SafeForTerminal<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        let mut written = 0;
        for (at, found) in text.match_indices(|character| character > '~' && is_unsafe(character)) {
            self.0.write_all(text[written..at].as_bytes())?;
            found.encode_utf16().try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
            written = at + found.len();
        }
        self.0.write_all(text[written..].as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
