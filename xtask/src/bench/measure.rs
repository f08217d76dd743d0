//! Times one command, in a process of its own so that its peak memory can be told from that of the others.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fmt, io};

use anyhow::{Context, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use tempfile::TempDir;

/// A command is run again until this much time has gone, and the median counts.
const ENOUGH_TIME: Duration = Duration::from_secs(1);
const MOST_RUNS: usize = 200;
/// One that is quicker than [`SLOW`] gets at least this many runs.
const FEWEST_RUNS: usize = 3;
const SLOW: Duration = Duration::from_secs(3);

/// Print a command's median time in nanoseconds and its peak memory in KiB
#[derive(clap::Args)]
pub struct Measure {
    stdin: PathBuf,
    status: i32,
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Measure {
    pub fn run(self) -> anyhow::Result<()> {
        let mut times: Vec<Duration> = Vec::new();
        while times.len() < MOST_RUNS
            && (times.iter().sum::<Duration>() < ENOUGH_TIME || (times.len() < FEWEST_RUNS && times[0] < SLOW))
        {
            let mut command = Command::new(&self.command[0]);
            command
                .args(&self.command[1..])
                .stdin(File::open(&self.stdin)?)
                .stdout(File::create("stdout")?)
                .stderr(File::create("stderr")?);
            let start = Instant::now();
            let status = command.status().with_context(|| {
                format!("cannot run {}; `scripts/install-tools` installs the peers", self.command[0])
            })?;
            times.push(start.elapsed());
            ensure!(
                status.code() == Some(self.status),
                "{:?} ended with {status}:\n{}",
                self.command,
                fs::read_to_string("stderr")?
            );
        }
        times.sort();
        println!("{} {}", times[times.len() / 2].as_nanos(), getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss());
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub time: Duration,
    pub peak_bytes: u64,
}

impl Timing {
    /// How many times as long as `other` this took.
    pub fn over(self, other: Self) -> f64 {
        self.time.div_duration_f64(other.time)
    }
}

/// As two cells of a table.
impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} ms | {}", self.time.as_secs_f64() * 1e3, megabytes(self.peak_bytes))
    }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.*} MB", if bytes < 100_000 { 3 } else { 1 }, bytes as f64 / 1e6)
}

/// A folder in which commands are timed.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        tempfile::tempdir().map(Self)
    }

    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        fs::write(path, text)
    }

    /// What the last command printed.
    pub fn stdout(&self) -> io::Result<String> {
        fs::read_to_string(self.0.path().join("stdout"))
    }

    pub fn time(&self, command: &[&str], stdin: &str, status: i32) -> anyhow::Result<Timing> {
        let mut measure = Command::new(env::current_exe()?);
        measure.args(["measure", stdin, &status.to_string(), "--"]).args(command).current_dir(self.0.path());
        let output = String::from_utf8(measure.stderr(Stdio::inherit()).output()?.stdout)?;
        let (nanoseconds, kibibytes) =
            output.trim().split_once(' ').with_context(|| format!("cannot time {command:?}"))?;
        Ok(Timing { time: Duration::from_nanos(nanoseconds.parse()?), peak_bytes: kibibytes.parse::<u64>()? * 1024 })
    }
}
