//! Moves a new thread off its parent's CPU core.
//!
//! In a virtual machine Linux may leave both on one core for longer than the whole parse takes. On two
//! cores, this lowers the median time of a function from 8.2 to 5.9 ms on 270 KB of input, and by 7% on 2.7 MB.

#[cfg(target_os = "linux")]
use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

#[derive(Clone, Copy)]
pub(super) struct Core(#[cfg(target_os = "linux")] usize);

#[cfg(target_os = "linux")]
impl Core {
    pub fn current() -> Self {
        Self(sched_getcpu())
    }

    /// Moves the calling thread to another core, and then lets it run anywhere again. A failure only costs time.
    pub fn leave(self) {
        if let Some(allowed) = sched_getaffinity(None).ok().filter(|_| self.0 < rustix::thread::CpuSet::MAX_CPU) {
            let mut others = allowed;
            others.unset(self.0);
            _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Core {
    pub fn current() -> Self {
        Self()
    }

    pub fn leave(self) {}
}
