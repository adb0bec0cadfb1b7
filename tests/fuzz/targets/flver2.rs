//! The FLVER2 reader and writer.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    layoutc_fuzz::read_and_write!(flver::flver2, "flver2", bytes);
});
