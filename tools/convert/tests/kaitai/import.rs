//! A small case for each construct.

use layoutc_convert::{Converted, Error, File, kaitai};
use layoutc_interpreter::{Interpreter, Value};
use serde_json::json;

use crate::values;

const META: &str = "meta: { id: sample, endian: le, encoding: ASCII, license: CC0-1.0 }\n";

fn try_import(text: &str) -> Result<Converted, Error> {
    let read = |name: &str| match name {
        "specs/pair.ksy" => Some(
            "meta: { id: pair, endian: be, license: MIT }
seq: [{ id: len, type: u2 }, { id: inner, type: inner }]
types: { inner: { seq: [{ id: body, size: _root.len }] } }"
                .to_owned(),
        ),
        _ => None,
    };
    kaitai::import(&File::new("specs/sample.ksy", text), &read)
}

fn import(body: &str) -> Converted {
    try_import(&format!("{META}{body}")).unwrap()
}

fn notes(converted: &Converted) -> Vec<String> {
    converted.notes.iter().map(ToString::to_string).collect()
}

/// The values of a file, which must write back the same.
fn read(converted: &Converted, bytes: &[u8]) -> serde_json::Value {
    let interpreter = Interpreter::new(converted.load().unwrap());
    let reader = interpreter.read(bytes).unwrap_or_else(|error| panic!("{error}\n{}", converted.files[0].text));
    assert_eq!(interpreter.write(&reader.to_model().unwrap()).unwrap(), bytes);
    values::record(&reader, reader.format.root, &reader.root)
}

#[track_caller]
fn check(body: &str, bytes: &[u8], expected: serde_json::Value) {
    let converted = import(body);
    assert_eq!(notes(&converted), [""; 0]);
    let found = read(&converted, bytes);
    for (path, value) in expected.as_object().unwrap() {
        assert_eq!(found.pointer(&format!("/{path}")), Some(value), "{path} in {found}\n{}", converted.files[0].text);
    }
}

#[test]
fn a_plain_format_is_a_table_with_its_source_and_licence() {
    let converted = import(
        "seq:
  - { id: magic, contents: SMPL }
  - { id: len, type: u2, doc: In bytes. }
  - { id: name, type: str, size: len, encoding: UTF-8 }",
    );
    assert_eq!(
        converted.files[0].text,
        "layoutc: 1
name: sample
root: sample
byte_order: little

sources:
  sample:
    name: sample.ksy
    doc: |-
      A Kaitai Struct specification.
      Its licence is CC0-1.0, which also covers what this schema takes from it.

records:
  sample:
    fields:
      - { offset: 0x00, size: 4,   type: char, field: magic, confidence: sourced, source: sample, value: SMPL, required: true }
      - { offset: 0x04, size: 2,   type: u16,  field: len,   confidence: sourced, source: sample, doc: In bytes. }
      - { offset: 0x06, size: len, type: text, field: name,  confidence: sourced, source: sample }
"
    );
}

#[test]
fn the_writer_derives_lengths_and_offsets() {
    let converted = import(
        "seq: [{ id: ofs, type: u1 }, { id: len, type: u1 }, { id: name, size: len - 1 }]
instances: { far: { pos: ofs, type: u1 } }",
    );
    let interpreter = Interpreter::new(converted.load().unwrap());
    let mut model = interpreter.parse(b"\x03\x02a\x09").unwrap();
    *model.root.get_mut(interpreter.format(), "name").unwrap() = Value::Bytes(b"abc".into());
    assert_eq!(interpreter.write(&model).unwrap(), b"\x05\x04abc\x09");
}

#[test]
fn numbers_bits_and_enums() {
    check(
        "seq:
  - { id: a, type: s2be }
  - { id: b, type: f4 }
  - { id: flag, type: b1 }
  - { id: c, type: b3, enum: kind }
  - { id: gap, size: 1 }
  - { id: d, type: b3le }
  - { id: e, type: u2, enum: kind }
instances: { is_two: { value: e == kind::two } }
enums: { kind: { 1: one, 2: { id: two, doc: Two. } } }",
        b"\xFF\xFE\0\0\xC0\x3F\xA5\0\xFD\x02\0",
        json!({ "a": -2, "b": 1.5, "flag": true, "c": 2, "d": 5, "e": 2, "is_two": true }),
    );
}

#[test]
fn text_and_bytes() {
    check(
        "seq:
  - { id: a, type: strz }
  - { id: b, type: strz, size: 3 }
  - { id: c, type: str, size: 3, pad-right: 0x20 }
  - { id: d, type: str, size: 2, encoding: UTF-8 }
  - { id: e, terminator: 0x7C }
  - { id: f, type: str, size-eos: true, encoding: UTF-16BE }",
        b"a\0b\0xc  d\0e|\0f",
        json!({ "a": "a", "b": "b", "c": "c", "d": "d\0", "e": [101], "f": "f" }),
    );
}

#[test]
fn repetitions() {
    check(
        "seq:
  - { id: n, type: u1 }
  - { id: counted, type: item(_index), repeat: expr, repeat-expr: n }
  - { id: names, type: strz, repeat: until, repeat-until: _ == \"\" }
  - { id: sums, type: 'sum(_index != 0 ? sums[_index - 1].total : 10)', repeat: expr, repeat-expr: 2 }
  - { id: tail, type: u2, repeat: eos }
types:
  item: { params: [{ id: i, type: u4 }], seq: [{ id: v, type: u1 }], instances: { w: { value: v + i } } }
  sum: { params: [{ id: before, type: u4 }], seq: [{ id: v, type: u1 }], instances: { total: { value: before + v } } }",
        b"\x02\x05\x05a\0\0\x01\x02\x01\0\x02\0",
        json!({ "counted/1/w": 6, "names": ["a", ""], "sums/1/total": 13, "tail": [1, 2] }),
    );
}

#[test]
fn switches() {
    check(
        "seq:
  - { id: tag, type: u1 }
  - { id: number, type: { switch-on: tag, cases: { 1: u1, 2: u2 } } }
  - { id: mixed, type: { switch-on: tag, cases: { 1: one, 2: u2be } } }
  - { id: none, type: { switch-on: tag, cases: { 1: one } } }
  - { id: sized, size: 2, type: { switch-on: tag, cases: { 1: strz, _: one } } }
  - { id: raw, size: 1, type: { switch-on: tag, cases: { 1: one } } }
instances: { twice: { value: number * 2 } }
types: { one: { seq: [{ id: v, type: u1 }] } }",
        b"\x02\x03\0\0\x04\x05\x06\x07",
        json!({ "twice": 6, "mixed": 4, "none": null, "sized": { "v": 5, "unparsed": [6] }, "raw": [7] }),
    );
}

#[test]
fn conditions_that_a_field_cannot_have() {
    check(
        "seq:
  - { id: head, type: head }
  - { id: a, type: u1, if: head.flags & 1 != 0 }
  - { id: b, type: u1, if: a + 1 == 8 }
  - { id: c, size: b, if: a * 2 == 3 }
  - { id: d, type: u1, if: not _io.eof }
instances: { sum: { value: a + b }, never: { value: 1, if: a == 0 } }
types: { head: { seq: [{ id: flags, type: u1 }] } }",
        b"\x01\x07\x02",
        json!({ "a": 7, "sum": 9, "c": [], "d": [], "never": null }),
    );
}

#[test]
fn streams_and_parents() {
    check(
        "seq: [{ id: n, type: u1 }, { id: box, type: box, size: 4 }]
instances: { third: { io: box._io, pos: 2, type: u1 } }
types:
  box:
    seq: [{ id: first, size: _parent.n }, { id: inner, type: inner }]
  inner:
    seq: [{ id: body, size: _io.size - _io.pos - _root.n }]
    instances: { last: { pos: _io.size - 1, type: u1 } }",
        b"\x01\x0A\x0B\x0C\x0D",
        json!({ "box/inner/body": [11, 12], "box/inner/last": 13, "third": 12 }),
    );
}

#[test]
fn chunks_up_to_a_last_one_and_a_second_view_of_a_stream() {
    let converted = import(
        "seq: [{ id: chunks, type: chunk, repeat: until, repeat-until: '_.tag.to_s(\"ASCII\") == \"E\" or _io.eof' }]
types:
  chunk:
    seq: [{ id: tag, size: 1 }, { id: slot, size: 2, type: slot }]
    instances: { list: { io: slot._io, pos: 0, type: list } }
  slot: {}
  list: { seq: [{ id: items, type: u1, repeat: eos }] }",
    );
    assert_eq!(notes(&converted).len(), 1);
    assert_eq!(read(&converted, b"A\x01\x02E\x03\x04")["chunks"][0]["list"]["items"], json!([1, 2]));
}

#[test]
fn division_rounds_down() {
    check(
        "seq: [{ id: a, type: s1 }]
instances: { q: { value: a / 3 }, r: { value: a % 3 }, h: { value: a / 2 }, m: { value: a % 4 }, n: { value: ~a } }",
        b"\xF9",
        json!({ "q": -3, "r": 2, "h": -4, "m": 1, "n": 6 }),
    );
}

#[test]
fn a_byte_order_from_the_file_and_recursion() {
    check(
        "seq: [{ id: order, type: u1 }, { id: body, type: body }]
types:
  body:
    meta: { endian: { switch-on: _root.order, cases: { 0: le, 1: be } } }
    seq: [{ id: node, type: node }]
    types: { node: { seq: [{ id: v, type: u2 }, { id: next, type: node, if: v != 0 }] } }",
        b"\x01\0\x05\0\0",
        json!({ "body/node/v": 5, "body/node/next/v": 0 }),
    );
}

#[test]
fn codecs() {
    check(
        "seq: [{ id: a, size: 2, process: xor(0x10) }, { id: b, size-eos: true, process: zlib }]",
        b"\x11\x12\x78\x01\x01\x01\0\xFE\xFF\x07\0\x08\0\x08",
        json!({ "a": [1, 2], "b": [7] }),
    );
}

#[test]
fn an_import_keeps_its_own_root_byte_order_and_licence() {
    let converted =
        try_import("meta: { id: sample, endian: le, imports: [pair] }\nseq: [{ id: p, type: pair }]").unwrap();
    assert_eq!(read(&converted, b"\0\x01\x09")["p"]["inner"]["body"], json!([9]));
    assert!(converted.load().unwrap().sources["pair"].doc.contains("MIT"));
}

#[test]
fn invalid_values_are_refused() {
    let converted =
        import("seq: [{ id: a, type: u1, valid: { any-of: [1, 2] } }, { id: b, type: u1, valid: { max: a } }]");
    let interpreter = Interpreter::new(converted.load().unwrap());
    assert_eq!(
        [b"\x02\x02", b"\x03\x00", b"\x01\x02"].map(|bytes| interpreter.read(bytes).is_ok()),
        [true, false, false]
    );
}

#[test]
fn names_and_notes_stay_harmless() {
    check(
        "doc: 'See [the spec](spec.pdf) and {{record nothing}}.'
seq: [{ id: file, type: text }, { id: rest, size: file.parent }]
types: { text: { seq: [{ id: parent, type: u1 }] } }",
        b"\x01\x02",
        json!({ "file_value/parent_value": 1, "rest_value": [2] }),
    );
}

#[test]
fn what_is_not_carried_over_is_named_with_its_line() {
    let converted = import(
        "seq:
  - { id: a, size: 1, process: rol(3) }
  - { id: b, type: custom }
  - { id: c, type: u1 }
instances:
  d: { value: 'a[0]' }",
    );
    assert_eq!(
        notes(&converted),
        [
            "specs/sample.ksy:3: `a` is raw bytes: a schema has no codec for `rol(3)`",
            "specs/sample.ksy:4: `b` and what follows it are raw bytes: no file describes the type `custom`",
            "specs/sample.ksy:7: `d` is left out: it reads `a`, which is raw bytes",
        ]
    );
    assert_eq!(read(&converted, b"\x01\x02\x03"), json!({ "a": [1], "unparsed": [2, 3] }));
}

#[test]
fn a_bad_file_gets_an_error_with_its_line() {
    let deep = format!("{META}instances:\n  a: {{ value: '{}1' }}", "-".repeat(5000));
    for (text, expected) in [
        ("", "1: the file is empty"),
        ("title: no", "1: this is not a Kaitai Struct file"),
        ("meta: { id: a }\nseq: [", "3: this is not YAML"),
        (
            "meta: { id: a }\nseq:\n  - { id: b, typ: u1 }",
            "3: Kaitai Struct has no key `typ` here; did you mean `type`?",
        ),
        ("meta: { id: a }\nseq:\n  - { id: b, type: u2 }", "3: `u2` has no byte order"),
        ("meta: { id: a }\nseq:\n  - { id: b, size: 1 + }", "3: expected a name or a value"),
        ("meta:\n  id: a\n  imports: [gone]", "3: cannot read the import `specs/gone.ksy`"),
        (&deep, "3: this expression is over 100 levels deep"),
    ] {
        let error = try_import(text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("specs/sample.ksy:{expected}")), "{error}");
    }
}

#[test]
fn a_terminator_may_be_kept_left_or_missing() {
    check(
        "seq:
  - { id: line, type: str, terminator: 0x3B, include: true }
  - { id: left, terminator: 0x3D, consume: false, repeat: expr, repeat-expr: 2 }
  - { id: sign, type: u1 }
  - { id: padded, size: 3, pad-right: 0x2E }
  - { id: boxed, type: box, terminator: 0xFF }
  - { id: last, type: str, terminator: 0x2C, eos-error: false }
types: { box: { seq: [{ id: body, size-eos: true }] } }",
        b"a;k=p..\x01\xFFend",
        json!({ "line": "a;", "left": [[0x6B], []], "padded": [0x70], "boxed/body": [1], "last": "end" }),
    );
}

#[test]
fn instances_build_and_convert_text() {
    check(
        r#"seq: [{ id: digits, type: str, size: 2 }, { id: raw, size: 2 }]
instances:
  number: { value: digits.to_i(16) }
  joined: { value: 'digits.reverse + "-" + number.to_s + raw.to_s("IBM437").substring(0, 1)' }
  top: { value: raw.max }"#,
        b"1f\x82a",
        json!({ "number": 31, "joined": "f1-31é", "top": 0x82 }),
    );
}

#[test]
fn a_switch_over_signed_integers_is_one_number() {
    check(
        "seq: [{ id: is_short, type: u1 }, { id: height, type: { switch-on: is_short, cases: { 1: s2, _: s4 } } }]
instances: { is_flipped: { value: height < 0 } }",
        b"\x01\xFE\xFF",
        json!({ "height": -2, "is_flipped": true }),
    );
}

#[test]
fn a_record_that_may_be_absent_is_not_named() {
    let converted = import(
        "seq: [{ id: one, type: part }]
types: { part: { seq: [{ id: n, type: u1 }] } }
instances: { none: { value: one, if: one.n == 0 }, chosen: { value: 'one.n > 0 ? none : one' } }",
    );
    assert!(read(&converted, b"\x07").get("chosen").is_none());
    assert!(notes(&converted).iter().any(|note| note.contains("`chosen`")));
}

#[test]
fn file_extensions_become_file_names() {
    for (extension, expected) in [("sav", &["*.sav"][..]), ("[sav, .bak, 'a/b']", &["*.sav", "*.bak"])] {
        let text = format!("meta: {{ id: a, file-extension: {extension} }}\nseq: [{{ id: b, type: u1 }}]");
        assert_eq!(try_import(&text).unwrap().load().unwrap().file_names, expected);
    }
}

#[test]
fn an_alignment_follows_an_edit() {
    for size in ["(4 - _io.pos) % 4", "-_io.pos % 4", "(4 - _io.pos % 4) % 4", "-len % 4"] {
        let converted = import(&format!(
            "seq: [{{ id: len, type: u4 }}, {{ id: a, size: len }}, {{ id: pad, size: {size} }}, {{ id: b, type: u1 }}]"
        ));
        assert_eq!(read(&converted, b"\x01\0\0\0a\xFF\0\0\x07")["b"], 7);
        let interpreter = Interpreter::new(converted.load().unwrap());
        let mut model = interpreter.parse(b"\x01\0\0\0a\0\0\0\x07").unwrap();
        *model.root.get_mut(interpreter.format(), "a").unwrap() = Value::Bytes(b"abc".into());
        assert_eq!(interpreter.write(&model).unwrap(), b"\x03\0\0\0abc\0\x07", "{size}");
    }
}

#[test]
fn an_alignment_is_padding_only_where_its_record_starts_aligned() {
    for (head, bytes, size) in [
        (4, &b"HEAD\x01a\0\0\x02bc\0"[..], "align(size(name) + 1, 4) - (size(name) + 1)"),
        (3, b"HEA\x01a\0\0\0\x02bc\0", "(4 - end(name)) & 3"),
    ] {
        let converted = import(&format!(
            "seq: [{{ id: head, size: {head} }}, {{ id: items, type: item, repeat: eos }}]
types: {{ item: {{ seq: [{{ id: tag, type: u1 }}, {{ id: name, type: strz }}, {{ id: pad, size: (4 - _io.pos) % 4 }}] }} }}"
        ));
        assert!(converted.files[0].text.contains(size), "{}", converted.files[0].text);
        assert_eq!(read(&converted, bytes)["items"][1]["name"], "bc");
    }
}

#[test]
fn a_list_of_bits_stays_raw_and_what_follows_is_kept() {
    let converted = import(
        "seq:
  - { id: a, type: b1, repeat: expr, repeat-expr: 8 }
  - { id: b, type: b2 }
  - { id: c, type: b3, repeat: expr, repeat-expr: 3 }
  - { id: d, type: u1 }",
    );
    assert_eq!(
        notes(&converted),
        [
            "specs/sample.ksy:3: `a` is raw bytes: layoutc has no list of bit fields",
            "specs/sample.ksy:4: `b` is raw bytes: layoutc has no list of bit fields; those bytes also hold `c`",
        ]
    );
    assert_eq!(read(&converted, b"\x01\x02\x03\x04"), json!({ "a": [1], "b": [2, 3], "d": 4 }));
}

#[test]
fn bits_that_are_not_taken_apart_are_not_called_unused() {
    let converted = import("seq: [{ id: f, type: b1 }, { id: a, type: b7, if: f }, { id: b, type: b7, if: not f }]");
    assert_eq!(read(&converted, b"\x85")["unparsed_bits"], 5);
}

#[test]
fn a_table_of_offsets_leads_to_its_items() {
    check(
        "seq: [{ id: n, type: u1 }, { id: ofs, type: u1, repeat: expr, repeat-expr: n }]
instances: { items: { type: item(_index), repeat: expr, repeat-expr: n } }
types: { item: { params: [{ id: i, type: s4 }], instances: { body: { pos: '_parent.ofs[i]', type: strz } } } }",
        b"\x02\x05\x03a\0b\0",
        json!({ "items/0/body": "b", "items/1/body": "a" }),
    );
}

#[test]
fn an_enum_has_one_copy_for_each_type_of_field() {
    let converted = import(
        "seq: [{ id: a, type: s1, enum: kind }, { id: b, type: u2, enum: kind }]\nenums: { kind: { -1: none, 256: big } }",
    );
    assert_eq!(Vec::from_iter(converted.load().unwrap().enums.into_iter().map(|it| it.name)), ["kind_i8", "kind_u16"]);
}
