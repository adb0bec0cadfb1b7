//! The schema loader. An input is a `format.yaml`, a NUL, a page, a NUL, and a file to read by that schema.
#![no_main]

use layoutc_fuzz::{split, use_schema};
use layoutc_spec::{MANIFEST, Schema};

libfuzzer_sys::fuzz_target!(init: layoutc_fuzz::allow_decoder_panics(), |input: &[u8]| {
    let (yaml, rest) = split(input);
    let (page, file) = split(rest);
    let page = Some(("page.md", page)).filter(|(_, page)| !page.is_empty());
    use_schema(Schema::from_files("", [(MANIFEST, yaml)].into_iter().chain(page)).load(), file);
});
