//! The other derived readers and writers, and the codecs.
#![no_main]

use bnd::{bhf3, bhf4, bnd3, bnd4};
use dcx::{dcp, edge};
use flver::{matbin, mtd, tpf};
use layoutc_fuzz::{DECODED_LIMIT, read_and_write};

fn decode(packed: dcx::Packed<&[u8]>) {
    if let Ok(content) = packed.into_content(DECODED_LIMIT) {
        assert!(packed.codec() == dcx::Codec::Stored || packed.decoded_len() == Some(content.len() as u64));
    }
}

libfuzzer_sys::fuzz_target!(init: layoutc_fuzz::allow_decoder_panics(), |bytes: &[u8]| {
    if dcx::is_match(bytes) {
        read_and_write!(dcx, "dcx", bytes).inspect(|envelope| decode(envelope.payload()));
        read_and_write!(edge, "dcx-edge", bytes).inspect(|envelope| decode(envelope.payload()));
    } else if dcp::is_match(bytes) {
        read_and_write!(dcp, "dcp", bytes).inspect(|envelope| decode(envelope.payload()));
    } else if bhf3::is_match(bytes) {
        read_and_write!(bhf3, "bhf3", bytes);
    } else if bhf4::is_match(bytes) {
        read_and_write!(bhf4, "bhf4", bytes);
    } else if bnd3::is_match(bytes) {
        read_and_write!(bnd3, "bnd3", bytes).inspect(|view| view.members().iter().for_each(|it| decode(it.data())));
    } else if bnd4::is_match(bytes) {
        read_and_write!(bnd4, "bnd4", bytes).inspect(|view| view.members().iter().for_each(|it| decode(it.data())));
    } else if matbin::is_match(bytes) {
        read_and_write!(matbin, "matbin", bytes);
    } else if mtd::is_match(bytes) {
        read_and_write!(mtd, "mtd", bytes);
    } else if tpf::is_match(bytes) {
        read_and_write!(tpf, "tpf", bytes);
    } else {
        read_and_write!(draw_param, "draw-param", bytes);
    }
});
