//! Random texts and edits, generated from bytes so that the property tests and the fuzzer share them.

pub mod dice;
pub mod edits;
pub mod layouts;
