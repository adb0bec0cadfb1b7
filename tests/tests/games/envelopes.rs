//! DCP envelopes, and DCX envelopes with EDGE chunks.

use std::io::Read;

use flate2::read::{DeflateDecoder, ZlibDecoder};
use layoutc_tests::hex;

use crate::schema::{Schema, real_files};

fn big_word(file: &[u8], at: usize) -> usize {
    u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize
}

fn inflate(mut stream: impl Read) -> Vec<u8> {
    let mut content = Vec::new();
    stream.read_to_end(&mut content).unwrap();
    content
}

const DCP_HEADER: &str = "'DCP' 00 'DFLT' 00000020 09000000 00000000 00000000 00000000 00010100 'DCS' 00";
const DCP_TRAILER: &str = "'DCA' 00 00000008";

fn read_dcp(file: &[u8]) -> Vec<u8> {
    let (payload, trailer) = file[0x2C..].split_at(big_word(file, 0x28));
    assert_eq!((&file[..0x24], trailer), (&hex(DCP_HEADER)[..], &hex(DCP_TRAILER)[..]));
    let content = inflate(ZlibDecoder::new(payload));
    assert_eq!(content.len(), big_word(file, 0x24));
    content
}

#[test]
fn a_dcp_envelope_takes_other_content() {
    let file = hex(&format!("{DCP_HEADER} 00000002 0000000D  7801 01 0200 FDFF 'hi' 013B00D2  {DCP_TRAILER}"));
    assert_eq!(read_dcp(&file), b"hi");
    let schema = Schema::load("dcp");
    assert_eq!(schema.edit("made up", &file, |_| {}), file);
    assert_eq!(read_dcp(&schema.replace("made up", &file, &[0], vec![7; 1000])), [7; 1000]);
}

fn read_edge(file: &[u8]) -> Vec<u8> {
    let word = |at| big_word(file, at);
    let table_size = 16 * word(0x68);
    assert_eq!([word(0x14), word(0x48), word(0x64)], [0x50, 0x2C, 0x24].map(|fixed| fixed + table_size));
    let data = &file[0x70 + table_size..];
    let chunk = |record: usize| {
        let stored = &data[word(record + 4)..][..word(record + 8)];
        let content = if word(record + 12) == 1 { inflate(DeflateDecoder::new(stored)) } else { stored.into() };
        let is_last = record + 16 == 0x70 + table_size;
        assert_eq!((word(record + 4) % 16, content.len()), (0, if is_last { word(0x60) } else { 0x10000 }));
        content
    };
    let content = Vec::from_iter((0x70..0x70 + table_size).step_by(16).flat_map(chunk));
    assert_eq!((content.len(), data.len()), (word(0x1C), word(0x20)));
    content
}

/// Puts content of no chunk, of whole chunks and with a short last chunk into an envelope.
fn edge_takes_other_content(schema: &Schema, name: &str, file: &[u8]) {
    for size in [0, 1, 0x20000, 0xB0123] {
        let content = Vec::from_iter((0..size).map(|at: usize| (at % 251) as u8));
        assert!(read_edge(&schema.replace(name, file, &[0], content.clone())) == content, "{name} {size}");
    }
}

#[test]
fn a_new_edge_envelope_takes_other_content() {
    let schema = Schema::load("dcx-edge");
    edge_takes_other_content(&schema, "new", &schema.interpreter.write(&schema.interpreter.default_model()).unwrap());
}

#[test]
#[ignore = "needs LAYOUTC_CORPUS"]
fn the_expected_edge_envelope_writes_back_and_takes_other_content() {
    let (name, file) = real_files("mtd").find(|(_, file)| &file[0x28..0x2C] == b"EDGE").unwrap();
    let schema = Schema::load("dcx-edge");
    assert!(schema.replace(&name, &schema.edit(&name, &file, |_| {}), &[0], read_edge(&file)) == file);
    edge_takes_other_content(&schema, &name, &file);
}
