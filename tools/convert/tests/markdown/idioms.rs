//! The habits of hand-written tables.

use layoutc_convert::Converted;

use crate::{columns, import, note_lines, rows};

/// A table from its lines, of which the first is the header.
fn table(text: &str) -> Converted {
    import(&markdown(text))
}

fn markdown(text: &str) -> String {
    let (header, rows) = text.split_once('\n').unwrap();
    format!("{header}\n{}-\n{rows}\n", "-|".repeat(header.matches('|').count()))
}

#[test]
fn places_and_sizes_are_read_in_every_usual_form() {
    for text in [
        "Bytes | Name\n0-15 | a\n16..27 | b\n28 to 29 | c",
        "Offset | Description\n0x00-0x10 | a\n0x10-0x1C | b\n0x1C-0x1E | c",
        "Range | Name\n00-0Fh | a\n0x10–1B | b\n$1C-$1D | c",
        "Start | End | Contents\n00h | 0Fh | a\n10h | 1Bh | b\n1Ch | 1Dh | c",
        "Offset | Size | Name\n0000 | 0010 | a\n0010 | 000C | b\n001C | 0002 | c",
        "Offset | Size (bits) | Name\n0 | 128 | a\n16 | 96 | b\n28 | 16 | c",
        "Offset | Type | Name\n0 | bytes | a\n16 | blob | b\n28 | bytes | c\n30 | | End of header",
        "Offset | Size | Name\n| **First** | |\n0 | 16 B | a\n16 | 12 | b\n28 | 2 | c\n**Total** | 30 |",
    ] {
        let converted = table(text);
        assert_eq!(
            columns(&converted),
            ["0x00 | 16 | bytes | a", "0x10 | 12 | bytes | b", "0x1C | 2 | bytes | c"],
            "{text}"
        );
        assert_eq!(converted.notes, [], "{text}");
    }
}

#[test]
fn a_size_that_fits_its_type_stays_decimal() {
    let converted = table("Offset | Size | Type | Name\n0x00 | 10 | char[10] | a\n0x10 | 1 | u8 | b");
    assert_eq!(columns(&converted)[..2], ["0x00 | 10 | char | a", "0x0A | 6 | bytes | unknown 0A"]);
}

#[test]
fn a_declarator_belongs_to_the_type() {
    let converted =
        table("Offset | C type | Name\n0 | float | pos[3]\n12 | char | *next\n16 | u8 | lane[0]\n17 | u8 | lane[1]");
    let expected =
        ["0x00 | 12 | float3 | pos", "0x0C | 4 | u32 | next", "0x10 | 1 | u8 | lane[0]", "0x11 | 1 | u8 | lane[1]"];
    assert_eq!(columns(&converted), expected);
}

#[test]
fn types_and_names_are_fields_only_if_the_types_have_sizes() {
    let options = markdown("Type | Name\nstring | path\nint | level");
    let converted = import(&format!("{options}\n{}", markdown("Type | Name\nuint16_t | count\nu32[count] | items")));
    assert_eq!(columns(&converted), ["0x00 | 2 | u16 | count", "0x02 | varies | u32[count] | items"]);
}

#[test]
fn a_table_with_only_descriptions_gives_a_magic_counts_and_lists() {
    let converted = table(
        "Offset | Size | Description\n0 | 4 | Magic \"TOYS\"\n4 | 2 | Number of parts (N)<br>At most 9\n\
         6 | 1 | Slice count\n7 | 2 | Usually `AB`\n9 | N * 8 | Parts\nafter the parts | 3 per slice | Slices",
    );
    let expected = [
        "0x00 | 4 | bytes | Magic",
        "0x04 | 2 | u16 | Number of parts N",
        "0x06 | 1 | u8 | Slice count",
        "0x07 | 2 | bytes | Usually AB",
        "0x09 | number_of_parts_n * 8 | bytes | Parts",
        "next | slice_count * 3 | bytes | Slices",
    ];
    assert_eq!(columns(&converted), expected);
    assert_eq!(converted.load().unwrap().magic(), Some((0, &b"TOYS"[..])));
    assert_eq!(rows(&converted).iter().filter(|row| row.contains("value:")).count(), 1);
}

#[test]
fn a_hexadecimal_number_is_not_taken_for_characters() {
    let converted = table("Offset | Size | Type | Name | Value\n0 | 4 | | a | 0x1A\n4 | 4 | char | b | 0x1A");
    assert!(rows(&converted)[0].contains("type: u32") && rows(&converted)[0].ends_with("value: 0x1A"));
    assert_eq!(note_lines(&converted), [4]);
}

#[test]
fn a_field_may_have_its_own_byte_order() {
    let converted = table(
        "Offset | Type | Name | Notes\n0 | uint32 (big-endian) | a |\n4 | u16 | b | A count, big endian.\n\
         6 | u16 | c | 1 in big-endian files",
    );
    let format = converted.load().unwrap();
    assert_eq!(
        Vec::from_iter(format.records[0].fields.iter().map(|field| field.big_endian)),
        [Some(true), Some(true), None]
    );
}

#[test]
fn a_restricted_or_late_mention_of_big_endian_is_only_a_warning() {
    let fields = markdown("Offset | Type | Name\n0 | u16 | a");
    for (text, line) in [
        (format!("No game has one, so it is never a big-endian file.\n\n{fields}"), 3),
        (format!("The first word is always big-endian.\n\n{fields}"), 3),
        (format!("{fields}\nAll of that is big-endian."), 5),
    ] {
        let converted = import(&text);
        assert!(!converted.load().unwrap().big_endian.otherwise, "{text}");
        assert_eq!(note_lines(&converted), [line], "{text}");
    }
}

#[test]
fn a_record_is_named_by_the_words_of_its_heading() {
    let fields = markdown("Offset | Type | Name\n0 | u16 | a");
    let holder = markdown("Offset | Type | Name\n0 | Level[2] | levels");
    let text =
        format!("File head\n---\n\n{holder}\n## 2.1 Node (old)\n{fields}\n## Node (new)\n{fields}\n## Level\n{fields}");
    let converted = import(&text);
    let names = Vec::from_iter(converted.load().unwrap().records.into_iter().map(|record| record.name));
    assert_eq!(names, ["file_head", "node", "node_new", "level_record"]);
    assert_eq!(columns(&converted)[0], "0x00 | 4 | level_record[2] | levels");
}

#[test]
fn a_table_that_is_not_read_is_named() {
    let fields = markdown("Offset | Type | Name\n0 | u16 | a");
    let quoted = fields.replace('\n', "\n> ");
    let converted = import(&format!(
        "{fields}\n<!--\n{fields}-->\n:::note\n{fields}:::\n<table>\n\n{{| class=x\n\n> {quoted}\n\nOffset | Size | Name\n-|-"
    ));
    assert_eq!(columns(&converted).len(), 1);
    assert_eq!(note_lines(&converted), [5, 11, 15, 17, 19, 24]);
}

#[test]
fn a_byte_order_has_many_names() {
    let fields = |note: &str| markdown(&format!("Offset | Type | Name | Notes\n0 | u16 | a | {note}"));
    for words in ["in network byte order", "most significant byte first (Motorola order)", "BE", "big-endian"] {
        let above = import(&format!("Integers are stored {words}.\n\n{}", fields("A count")));
        assert!(above.load().unwrap().big_endian.otherwise, "{words}");
        for note in [format!("Stored {words}."), format!("A count, {words}")] {
            assert!(rows(&import(&fields(&note)))[0].contains("byte_order: big"), "{note}");
        }
    }
    assert_eq!(import(&fields("It MUST BE zero")).notes, []);
    assert_eq!(note_lines(&import(&fields("Big-endian on consoles"))), [3]);
}

#[test]
fn a_condition_in_a_note_gives_a_when_or_a_warning() {
    let fields = |note: &str| table(&format!("Type | Name | Notes\nu8 | version |\nu16 | extra | {note}\nu8 | last |"));
    for (note, when) in [
        ("Only present if version >= 2", "version >= 2"),
        ("A sum (only when `version` is 3 or version > 7).", "version == 3 || version > 7"),
        ("Optional. If version & 0x10", "(version & 0x10) != 0"),
        ("Since version 2", "version >= 2"),
        ("Added in v2.", "version >= 2"),
        ("Version 2+", "version >= 2"),
    ] {
        let converted = fields(note);
        assert_eq!(converted.load().unwrap().records[0].fields[1].when.as_ref().unwrap().text, when);
        assert_eq!(converted.notes, [], "{note}");
    }
    for note in ["Optional", "If compressed", "Since version 1.2", "Only present if last > 0", "Zero, if version < 2"] {
        let converted = fields(note);
        assert_eq!(columns(&converted)[2], "0x03 | 1 | u8 | last", "{note}");
        assert_eq!(note_lines(&converted), [4], "{note}");
    }
    assert_eq!(fields("If set, the data is packed. Stored in bytes.").notes, []);
    let fixed = table("Offset | Type | Name | Notes\n0 | u8 | version |\n1 | u8 | a | Since version 2\n2 | u8 | b |");
    assert_eq!(note_lines(&fixed), [4]);
}

#[test]
fn bits_that_fill_whole_bytes_are_no_bit_fields() {
    let converted =
        table("Size (bits) | Type | Name\n32 | int | a\n24 | uint | b\n4 | uint | c\n8 | uint | d\n4 | uint | e");
    assert_eq!(columns(&converted)[..2], ["0x00 | 4 | i32 | a", "0x04 | 3 | u24 | b"]);
    assert_eq!(columns(&converted)[3], "next | 8 bits | u8 | d");
}
