use layoutc_interpreter::{Inspection, Interpreter};

use crate::{BOX, DRAWING, boxed, load, widths};

fn rows(schema: &str, inspection: &Inspection) -> Vec<String> {
    let format = load(schema);
    let nodes = inspection.root.with_paths(&format).skip(1);
    nodes.map(|(it, path)| format!("{path} {}+{} {} {}", it.offset, it.size, it.value, it.level.name())).collect()
}

#[test]
fn every_byte_is_a_field_or_uncovered() {
    let inspection = Interpreter::new(load(DRAWING)).inspect(&[widths(&[-2]), vec![7]].concat());
    let expected = [
        r#"magic 0+4 "DRAW" proven"#,
        "version 4+1 1 proven",
        "mood 5+1 0 proven",
        "shape_count 6+2 1 proven",
        "shapes 8+8 1 record proven",
        "shapes[0] 8+8 shape observed",
        "shapes[0].width 8+2 -2 observed",
        "shapes[0].reserved 10+2 0 sourced",
        "shapes[0].mystery 12+4 0 unknown",
    ];
    assert_eq!(rows(DRAWING, &inspection), expected);
    assert_eq!((inspection.uncovered.len(), inspection.uncovered[0].clone(), inspection.error), (1, 16..17, None));
    assert_eq!(inspection.findings[0].path, "shapes[0].width");
}

#[test]
fn a_bad_file_is_shown_up_to_its_fault() {
    let mut bytes = boxed(b"hello", 3);
    bytes[23] = 0xFE;
    let inspection = Interpreter::new(load(BOX)).inspect(&bytes);
    assert_eq!(
        inspection.error.as_ref().map(|error| (error.path(), error.offset())),
        Some(("members[1].offset", Some(20)))
    );
    assert_eq!(rows(BOX, &inspection).last().unwrap(), "members[1].decoded 28+4 5 proven");
    assert_eq!(inspection.uncovered.first(), Some(&(32..44)));
}

#[test]
fn every_truncation_shows_what_there_is() {
    let (format, bytes) = (load(DRAWING), widths(&[1, 2]));
    for len in 0..bytes.len() {
        let inspection = Interpreter::new(format.clone()).inspect(&bytes[..len]);
        assert!(inspection.error.is_some() && inspection.root.descendants().all(|node| node.range().end <= len));
    }
    assert_eq!(rows(DRAWING, &Interpreter::new(format.clone()).inspect(&bytes[..7])).len(), 3);
}

#[test]
fn an_imported_record_keeps_its_byte_order_and_its_encoding() {
    let own = "{ layoutc: 1, name: own, root: all, imports: [other],
                 records: { all: { links: { point: { of: point } } } } }";
    let other = "{ layoutc: 1, name: other, root: point, byte_order: big, text: latin1, records: { point: { fields: [
                   { offset: 0, size: 2, type: u16, field: x, confidence: observed },
                   { offset: 2, size: varies, type: text, field: label, confidence: observed } ] } } }";
    let schema = layoutc_spec::Schema::from_files("", [("format.yaml", own), ("@other/format.yaml", other)]);
    let tree = Interpreter::new(schema.load().unwrap()).inspect(b"\x00\x01\xE9\x00").root;
    let values = tree.descendants().filter(|node| node.children.is_empty()).map(|node| node.value.as_str());
    assert_eq!(Vec::from_iter(values), ["1", "\"é\""]);
}
