//! Any patches on any resources. An input is the `spec` of a config, a line `====`, and the resources.

#![no_main]

use krm_patch_fuzz::{patches, run, spec_and_resources};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((spec, list)) = spec_and_resources(text) else { return };
    let host = list.host();
    run(patches(spec), list, host);
});
