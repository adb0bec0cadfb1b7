//! Expressions: parsing, typing, emitting and evaluating. An input is one, a NUL, and a file to evaluate it on.
#![no_main]

use layoutc_fuzz::{split, use_schema};

/// Has something of every type to refer to.
const SCHEMA: &str = include_str!("expression.yaml");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (expression, file) = split(input);
    // The first byte of the file picks one of the places where the schema says `a + 0` to `a + 3`.
    let place = format!("a + {}", file.first().unwrap_or(&0) % 4);
    let yaml = SCHEMA.replace(&place, &format!("({expression})").replace('\'', "''"));
    use_schema(layoutc_spec::load_str(&yaml), file);
});
