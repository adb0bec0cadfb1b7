//! Writes the first inputs of each fuzz target into `tests/fuzz/corpus`. All of them are made up.

use std::fs;

use flver::{dump, flver2::*, samples};
use layoutc_differential::{example_files, feature_cases};
use layoutc_tests::{hex, workspace};

const EXPRESSIONS: [&str; 14] = [
    r#"int(slice(text(a) + reversed(label), 0, 1), 16) + len(text(tag, cp437)) + int(x[0])"#,
    r#"if least(cells, text(it.v)) < label && tag >= bytes("A") then greatest(tag, it) else 0"#,
    "(a + b) * 2 - n / 2 + n % 3 + abs(-a) + min(a, k) + max(a, 0x10) + align(n, 8)",
    "(n << 4 | n >> 1) ^ reverse_bits(n) & 0xF0",
    "if x[0] * 0.5 > n || !b.flag then b.part else shape::dot",
    r#"if tag in ["AB", "\x7F\0"] && starts_with(label, "h") && label != "ho" then tag[0] else len(label)"#,
    "count(cells, it.v > a) + sum(cells, m => count(file.cells, it.twice <= m.v)) + cells[1].v",
    "if all(words, it < 9) && any(cells, position(it) == 0) then 1 else 0",
    "start(label) + size(cells) + end(words) + file_size()",
    "if present(tag) && present(either.one) then either.one.v else either.two",
    "len(distinct(flat(map(filter(cells, nth(it) >= 1), [it.v, 2]))))",
    "if skip(words, 1) == [2, 3] && placed() then uncovered() else 0",
    "s.bytes",
    "9223372036854775807 + a",
];

const KSY: &str = "meta: { id: seed, endian: le, encoding: ASCII }
seq:
  - { id: tag, type: u1, enum: kind, valid: { max: kind::two } }
  - { id: body, size: 4, type: { switch-on: tag, cases: { kind::one: part(2), _: strz } } }
  - { id: bits, type: b3, if: not _io.eof }
instances: { far: { pos: tag.to_i % 3, type: u2, repeat: until, repeat-until: _ > 0 } }
types: { part: { params: [{ id: n, type: u1 }], seq: [{ id: data, size: _io.size - n }] } }
enums: { kind: { 1: one, 2: two } }";

const TABLES: &str = "# Top

All numbers are big-endian. See [the part](#part), ![a map](map.png) and [more][r]. :proven[all]{games=\"a\"}

| Offset | Size | Type | Field | When | Until | Confidence | Notes |
|---|---|---|---|---|---|---|---|
| 0x0-0x3 | | char | magic | | | Proven | Always `CHS\\0` |
| 4h | 3 bits | u8 | kind | | | Sourced · Somebody | |
| next | 13 bits | u16 | part count | | | Observed | |
| next | 2 per part | part[] | parts | kind < 2 | | | |
| next | varies | u8[] | tail | | `it > 0` | Inferred | |

## Part

Type | Name
-|-
uint8_t | lanes[2]

[r]: https://example.com/
";

fn main() {
    let models = models().iter().map(|model| model.to_bytes().unwrap()).collect::<Vec<_>>();
    write("flver2", models.clone());
    write("geometry", models.clone());
    write("formats", formats());
    write("features", features());
    let with_dump = |file: &Vec<u8>| joined([dump::dump(&Model::parse(file).unwrap()).unwrap().as_bytes(), file]);
    write("apply", models.iter().map(with_dump));
    write("schema", schemas());
    write("kaitai", [joined([KSY.as_bytes(), b"\x01abcde"])]);
    let pages = [TABLES, include_str!("../../tools/convert/tests/markdown/chest.md")];
    write("markdown", pages.map(|page| joined([page.as_bytes(), b"CHS\0\0\x01abcdefghijklmnop"])));
    let file =
        |place| hex(&format!("0{place} 02 01 00  0500000000000000 0000803f00000040 'AB' 0102 'hi' 00 07 010203"));
    write("expression", EXPRESSIONS.iter().flat_map(|it| (0..4).map(|place| joined([it.as_bytes(), &file(place)]))));
}

fn write(target: &str, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let folder = workspace().join("tests/fuzz/corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
    }
}

fn joined<const N: usize>(parts: [&[u8]; N]) -> Vec<u8> {
    parts.join(&0)
}

fn models() -> Vec<Model> {
    let versions = [0x2000C, 0x20010, 0x20013, 0x20014, 0x2001A];
    let posts = versions.map(|version| samples::post(samples::empty(version)));
    let big_endian = samples::post(Model { byte_order: *b"B\0", utf_16_strings: false, ..samples::empty(0x20010) });
    posts.into_iter().chain([big_endian, samples::skinned(), samples::speedtree()]).collect()
}

fn formats() -> Vec<Vec<u8>> {
    let content = b"content, and more content ".repeat(9);
    let envelope = |codec: &[u8; 4], payload| dcx::Model { codec: *codec, payload, ..Default::default() }.to_bytes();
    let packed = |codec| Packed::new(codec, content.clone()).unwrap();
    let kraken = |stream: &str, len| Packed::from_stored(Codec::Kraken, hex(stream), Some(len));
    let member = bnd::bnd4::Member { stored_flags: 0xC0, data: packed(Codec::Zlib), ..Default::default() };
    let files: [(&str, &[u8]); 2] = [("a.txt", b"one"), ("b.txt", b"two")];
    let written = [
        envelope(b"DFLT", packed(Codec::Zlib)),
        envelope(b"ZSTD", packed(Codec::Zstd)),
        // There is no Kraken encoder, so these are a stored block and the start of a compressed one.
        envelope(b"KRAK", kraken("CC06 'content'", 7)),
        envelope(b"KRAK", kraken(&format!("8C06 000042 880040 {}", "0001".repeat(32)), 256)),
        dcx::dcp::Model { payload: packed(Codec::Zlib), ..Default::default() }.to_bytes(),
        bnd::bhf3::Model { members: vec![Default::default()], ..Default::default() }.to_bytes(),
        bnd::bhf4::Model { members: vec![Default::default()], ..Default::default() }.to_bytes(),
        edge(&content),
        bnd::bnd4::Model { members: vec![member], ..Default::default() }.to_bytes(),
        samples::matbin().to_bytes(),
        samples::mtd().to_bytes(),
        Ok(samples::tpf(&[("a", b"DDS ")])),
        draw_param::Model::default().to_bytes(),
    ];
    written.into_iter().map(Result::unwrap).chain([samples::bnd3(&files), samples::bnd4(&files)]).collect()
}

fn edge(content: &[u8]) -> Result<Vec<u8>, dcx::edge::Error> {
    let mut envelope = dcx::edge::Model::default();
    envelope.set_payload(content.to_vec())?;
    envelope.to_bytes()
}

/// Each example of the feature cases, after the name of its case.
fn features() -> Vec<Vec<u8>> {
    let examples = |(name, _): (String, bool)| {
        example_files(&name).into_iter().map(move |file| joined([name.as_bytes(), b"\x01", &file]))
    };
    feature_cases().into_iter().flat_map(examples).collect()
}

/// Each `format.yaml` of the bundled schemas and the test cases, and one with a page.
fn schemas() -> Vec<Vec<u8>> {
    let entries = ["schema", "tests/cases"].into_iter().flat_map(|top| walkdir::WalkDir::new(workspace().join(top)));
    let manifests = entries.map(Result::unwrap).filter(|entry| entry.file_name() == layoutc_spec::MANIFEST);
    let paged = [include_str!("targets/expression.yaml"), "pages: [page.md]\n"].concat();
    let page = "# Title\n\n{{record cell}}\n\n{{layout}}\n\nIt is [{{constant k}}](field:cell.v). {{observed}}\n";
    let seeds = manifests.map(|entry| joined([&fs::read(entry.path()).unwrap(), b"", &[1; 48]]));
    seeds.chain([joined([paged.as_bytes(), page.as_bytes(), &[1; 48]])]).collect()
}
