//! Random texts of each format. Each has comments, odd spacing and all of the format's ways to write a value.

use fastrand::Rng;

use crate::path::Format;

pub(super) struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub names: usize,
}

impl Generator<'_> {
    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("k{}", self.names)
    }

    fn several(&mut self, most: usize, mut part: impl FnMut(&mut Self) -> String) -> Vec<String> {
        (0..self.rng.usize(..=most)).map(|_| part(self)).collect()
    }

    pub fn text(&mut self, format: Format) -> String {
        match format {
            Format::Toml => self.toml_table("", 0),
            Format::Json => format!("// top\n{}\n", self.brackets(Format::Json, true, "")),
            Format::Yaml => {
                let document = |this: &mut Self| format!("{}: 1 # c\n{}:\n- a\n", this.name(), this.name());
                let separator = self.one_of(&["---\n", "--- # d\n", "---\n# empty\n---\n"]);
                [vec![document(self), document(self)], self.several(2, document)].concat().join(separator)
            }
            Format::Properties => self.entries(
                &["", "  "],
                &["=", " = ", ":", " "],
                &["1", "a b", "a\\\n   b", "\\u00e9", "a\\:b # no comment", "x\\\\"],
                &["", "", "# c\n", "! c\n", "\n"],
            ),
            Format::Dotenv => self.entries(
                &["", "export "],
                &["="],
                &["1", "", "a # c", "'a b'", "\"a\\n\\\"b\" # c", "\"a\nb\""],
                &["", "", "# c\n", "\n"],
            ),
            _ => {
                let entries = |this: &mut Self| {
                    this.entries(
                        &[""],
                        &["=", " = ", "   = "],
                        &["1", "", "a b", "\"a b\"", "a=b"],
                        &["", "", "; c\n", "# c\n", "\n"],
                    )
                };
                entries(self) + &self.several(3, |this| format!("[{}]\n{}", this.name(), entries(this))).concat()
            }
        }
    }

    fn entries(
        &mut self,
        prefixes: &[&'static str],
        separators: &[&'static str],
        values: &[&'static str],
        gaps: &[&'static str],
    ) -> String {
        let entry = |this: &mut Self| {
            [this.one_of(gaps), this.one_of(prefixes), &this.name(), this.one_of(separators), this.one_of(values), "\n"]
                .concat()
        };
        self.several(5, entry).concat()
    }

    fn toml_table(&mut self, path: &str, depth: usize) -> String {
        let dotted = self.name();
        let entry = |this: &mut Self| {
            let parent = if this.rng.u8(..4) == 0 { format!("{dotted}.") } else { String::new() };
            let (gap, end) = (this.one_of(&["", "  ", "# c\n", "\n"]), this.one_of(&["\n", " # c\n"]));
            [gap, &parent, &this.name(), this.one_of(&["=", " = "]), &this.value(Format::Toml, ""), end].concat()
        };
        let table = |this: &mut Self| {
            let path = format!("{path}{}", this.name());
            let with_header = |this: &mut Self, header: String| {
                [this.one_of(&["", "\n", "\n# c\n"]), &header, "\n", &this.toml_table(&format!("{path}."), depth + 1)]
                    .concat()
            };
            match this.rng.u8(..4) {
                0 => this.several(3, |this| with_header(this, format!("[[{path}]]"))).concat(),
                1 => format!("[{path}.{}]\n", this.name()),
                _ => with_header(this, format!("[{path}] # c")),
            }
        };
        self.several(4, entry).concat() + &self.several(2 - depth.min(2), table).concat()
    }

    fn value(&mut self, format: Format, indent: &str) -> String {
        match self.rng.u8(..if indent.len() > 2 { 3 } else { 5 }) {
            0..3 if format == Format::Json => {
                self.one_of(&["1", "1.50", "true", "null", "\"a // b\"", "\"\\u00e9\""]).into()
            }
            0..3 => {
                self.one_of(&["1_000", "0xff", "1.5", "true", "'a # b'", "\"\"\"\na\n\"\"\"", "\"\\u00e9\""]).into()
            }
            kind => self.brackets(format, kind == 3, indent),
        }
    }

    fn brackets(&mut self, format: Format, is_map: bool, indent: &str) -> String {
        let (inner, dotted) = (format!("{indent}  "), self.name());
        let members = self.several(4, |this| {
            let key = match format {
                _ if !is_map => String::new(),
                Format::Json => format!("\"{}\": ", this.name()),
                _ if this.rng.bool() => format!("{dotted}.{} = ", this.name()),
                _ => format!("{} = ", this.name()),
            };
            key + &this.value(format, &inner)
        });
        let comments: &[_] = if format == Format::Json { &["", " // c,", " /* c, */"] } else { &["", " # c,"] };
        let comment = self.one_of(comments);
        let last_comma = if members.is_empty() { "" } else { self.one_of(&["", ","]) };
        let body = match self.rng.u8(..5) {
            0 => members.join(","),
            1 => format!(" {} ", members.join(", ")),
            2 => format!("{}{comment}\n", members.join(&format!("{comment}\n{indent}, "))),
            _ => format!("\n{inner}{}{last_comma}{comment}\n{indent}", members.join(&format!(",{comment}\n{inner}"))),
        };
        if is_map { format!("{{{body}}}") } else { format!("[{body}]") }
    }
}
