//! Stored reports hold fingerprints, so a change to one voids the evidence that users have gathered.

use std::collections::HashSet;

use layoutc_census::{Digest, checks};

use crate::load;

/// What the first release gives for `pinned.yaml`.
const RELEASED: &[&str] = &[
    "head.crc:computed 0a0e0f0dcdabbe3c",
    "head.first:index 9158448062b7f7d7",
    "head.order:allowed c76e09c71601995d",
    "head.scale:constant d0ca4125dca2a384",
    "head.wide:boolean 73a4408148aed628",
    "layout:placement a36d6af73fc5eacc",
    "lists e8187abfa83aab6e",
    "numbers 2bf6be5d2c97957d",
    "part.value:holds 5002bed127d15a57",
    "places 2da7cf1ad6eb5676",
    "probed 3fcf5957dcca4578",
    "row.mark:constant 536c38d221d85ed3",
    "row.tag:holds be4cb673fd8d7043",
    "text 70479d1f910675b8",
];

/// A schema whose claim depends on all its links. Each variant replaces a part of it.
const PLAIN: &str = "
layoutc: 1
name: plain
root: head
records:
  head:
    fields: [{ offset: 0, size: 2, type: u16, field: place, confidence: proven }]
    links:
      name: { of: text }
      parts: { count: 2, of: part, with: { bytes: 1 } }
      body: { at: place, of: bytes, size: 4, section: data }
      packed: { size: 9, of: bytes, codec: zlib }
  part:
    parameters: { bytes: int }
    fields:
      - { offset: 0, size: 1, type: u8, field: tag, confidence: proven }
      - { offset: 1, size: bytes, type: bytes, field: data, confidence: proven }
  chunk:
    fields: [{ offset: 0, size: 1, type: u8, field: length, confidence: proven }]
claims:
  small: { says: It is small., holds: crc32(packed) < 9 && placed(), confidence: proven }
layout: { sections: { data: {} } }
";

const VARIANTS: &[(&str, &str)] = &[
    ("", ""),
    ("size: 2, type: u16", "size: 16 bits, type: u16"),
    ("size: 2, type: u16", "size: 2, type: uleb128"),
    ("size: 2, type: u16", "size: 2, type: vlq"),
    ("size: 2, type: u16", "size: 3, type: u24"),
    ("type: u16", "type: u16, byte_order: big"),
    ("at: place", "at: place * 2"),
    ("at: place", "at: place + 2"),
    ("at: place", "at: file_size() - 4"),
    ("at: place", "at: place, shared: true"),
    ("at: place", "at: place, byte_order: big"),
    ("size: 4", "end: 8"),
    ("size: 4", "terminator: 0"),
    ("size: 4", "terminator: 1"),
    ("of: bytes", "of: text, pad_with: 0"),
    ("of: bytes", "of: text, pad_with: 32"),
    ("of: bytes", "of: u32, width: 8"),
    ("of: bytes", "of: i32, width: 8"),
    ("of: bytes", "of: part, with: { bytes: 4 }, single: true"),
    ("of: bytes", "of: part, with: { bytes: 2 }, single: true"),
    ("  part:", "  part:\n    byte_order: big"),
    ("  part:", "  part:\n    next: { bytes: 1 }"),
    ("of: bytes", "of: text, computed: name"),
    ("codec: zlib", "codec: deflate"),
    ("codec: zlib", "codec: zlib, xor: 1"),
    ("codec: zlib", "codec: zlib, chunks: { of: chunk, size: 4, stored_size: length }"),
    ("codec: zlib", "codec: zlib, chunks: { of: chunk, size: 8, stored_size: length }"),
];

#[test]
fn the_released_fingerprints_stay() {
    let checks = checks(&load(include_str!("pinned.yaml")));
    let mut found = Vec::from_iter(checks.iter().map(|check| format!("{} {}", check.name, check.fingerprint)));
    found.sort();
    assert_eq!(found, RELEASED);
}

#[test]
fn each_later_key_changes_a_fingerprint_and_always_in_the_same_way() {
    let fingerprint =
        |(old, new): &(&str, &str)| checks(&load(&PLAIN.replacen(old, new, 1)))[0].fingerprint.to_string();
    let fingerprints = Vec::from_iter(VARIANTS.iter().map(fingerprint));
    assert_eq!(HashSet::<&String>::from_iter(&fingerprints).len(), VARIANTS.len(), "{fingerprints:?}");
    assert_eq!(Digest::of(fingerprints.concat().as_bytes()).to_string(), "527786c4e9519577");
}

#[test]
fn the_last_of_a_long_chain_depends_on_the_first() {
    let many = |line: &dyn Fn(usize) -> String| String::from_iter((0..3_000).map(line));
    let row = |name: &str| format!("{{ offset: next, size: 1, type: u8, field: {name}, confidence: proven }}, ");
    let fields = many(&|index| row(&format!("f{index}")));
    let optional = "{ offset: 1, size: 1, type: u8, field: w, confidence: proven, when: v == FIRST }";
    let links = many(&|index| format!("l{index}: {{ of: u8 }}, "));
    let cases = many(&|index| format!("c{index}: {{ is: {}, of: u8 }}, ", index + 2));
    let tag = row("v");
    let records = [
        (format!("fields: [{tag} {optional}, {fields}]"), "f2999"),
        (format!("links: {{ first: {{ of: u8, count: FIRST }}, {links} }}"), "l2999"),
        (
            format!(
                "fields: [{tag}], links: {{ u: {{ on: v + 0, cases: {{ c: {{ is: FIRST, of: u8 }}, {cases} }} }} }}"
            ),
            "u.c2999",
        ),
    ];
    for (record, last) in records {
        let claim = format!("{{ says: It is zero., holds: {last} == 0, confidence: proven }}");
        let yaml =
            format!("{{ layoutc: 1, name: n, root: r, records: {{ r: {{ {record} }} }}, claims: {{ c: {claim} }} }}");
        let [one, other] = ["0", "1"].map(|first| checks(&load(&yaml.replace("FIRST", first)))[0].fingerprint);
        assert_ne!(one, other, "{last}");
    }
}
