//! The importer of Kaitai Struct. An input is a `.ksy` file, a NUL, and a file to read by the schema made from it.
#![no_main]

use layoutc_convert::{File, kaitai};
use layoutc_fuzz::{split, use_schema};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (ksy, file) = split(input);
    let Ok(converted) = kaitai::import(&File::new("input.ksy", ksy), &|_| None) else { return };
    let format = converted.load().expect("an import passes the checker");
    let _ = kaitai::export(&format);
    use_schema(Ok(format), file);
});
