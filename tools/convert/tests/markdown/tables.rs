//! Markdown's own tables.

use layoutc_convert::{File, import_page};
use layoutc_spec::Level;

use crate::{columns, import, note_lines, rows};

const HEAD: &str = "| Offset | Size | Type | Field |\n|---|---|---|---|\n";

fn table(rows: &str) -> layoutc_convert::Converted {
    import(&format!("{HEAD}{rows}"))
}

#[test]
fn a_page_becomes_a_schema_that_a_person_could_have_written() {
    let converted = import(
        "# Save files\n\nOne for each player.\n\n## Header\n\n\
         | NAME | Confidence | type | OFFSET | Size (bytes) | Notes |\n|:--|---|--:|---|---|---|\n\
         | magic | Proven | `char[4] = \"SAV\\0\"` | 0x0 | 4 | |\n\
         | **unknown** | unknown | uint16_t | 0x4 | 2 | 0 \\| 1 |\n\
         | unknown | Sourced · A. Tool | unsigned short | 0x6 | 2 | |\n\
         | position | Observed · 12 saves | float[3] | 0x10 | 12 | In metres. |\n",
    );
    let expected = r#"layoutc: 1
name: page
title: Save files
root: header

sources:
  a-tool: { name: A. Tool }

pages: [overview.md]

records:
  header:
    size: 28
    fields:
      - { offset: 0x00, size: 4,  type: char,   field: magic,      confidence: proven,   value: "SAV\0", required: true }
      - { offset: 0x04, size: 2,  type: u16,    field: unknown 04, confidence: unknown,  doc: "0 | 1" }
      - { offset: 0x06, size: 2,  type: u16,    field: unknown 06, confidence: sourced,  source: a-tool }
      - { offset: 0x08, size: 8,  type: bytes,  field: unknown 08, confidence: unknown,  doc: The page does not describe these bytes. }
      - { offset: 0x10, size: 12, type: float3, field: position,   confidence: observed, doc: "In metres. Observed: 12 saves" }
"#;
    assert_eq!(converted.files[0].text, expected);
    assert_eq!(converted.files[1].text, "# Save files\n\nOne for each player.\n\n## Header\n\n{{record header}}\n");
    assert_eq!(converted.notes, []);
}

#[test]
fn a_table_with_no_confidence_is_sourced_to_its_page() {
    let format = import(&format!("# My notes\n{HEAD}| 0 | 4 | u32 | a |")).load().unwrap();
    let rating = &format.records[0].fields[0].rating;
    assert_eq!((rating.level, &*format.sources[&rating.sources[0]].name), (Level::Sourced, "My notes"));
}

#[test]
fn offsets_are_read_in_every_usual_spelling() {
    for offsets in [
        ["0", "8", "16"],
        ["00", "08", "10"],
        ["0h", "8h", "10h"],
        ["+0x00", "`$08`", "0X10"],
        ["0-7", "0x08–0x0F", "16 (0x10)"],
        ["0", "next", "after b"],
    ] {
        let [a, b, c] = offsets;
        let converted = table(&format!("| {a} | 8 | u64 | a |\n| {b} | 8 bytes | u64 | b |\n| {c} | | u8 | c |"));
        assert_eq!(
            columns(&converted),
            ["0x00 | 8 | u64 | a", "0x08 | 8 | u64 | b", "0x10 | 1 | u8 | c"],
            "{offsets:?}"
        );
    }
    let by_header = import("Offset (hex) | Type | Name\n--- | --- | ---\n20 | BYTE | a");
    assert_eq!(columns(&by_header)[1], "0x20 | 1 | u8 | a");
    assert_eq!(
        columns(&table("| 4 | 4 | u32 | b |\n| 0 | 4 | u32 | a |")),
        ["0x00 | 4 | u32 | a", "0x04 | 4 | u32 | b"]
    );
}

#[test]
fn types_are_read_in_the_words_of_other_languages() {
    for (size, written, ours) in [
        (4, "DWORD", "u32"),
        (8, "long", "i64"),
        (4, "unsigned long", "u32"),
        (8, "char*", "u64"),
        (1, "unsigned char", "u8"),
        (8, "Int16[4]", "i16[4]"),
        (64, "float[4][4]", "f32[16]"),
        (6, "3 × u16", "u16[3]"),
        (8, "u16[]", "u16[4]"),
        (4, "BOOL", "u32"),
        (3, "u24be", "u24"),
        (16, "GUID", "bytes"),
        (4, "unsigned __int32", "u32"),
        (2, "16-bit signed integer", "i16"),
        (4, "Float (32-bit)", "f32"),
        (20, "float5", "f32[5]"),
        (2, "enum Kind", "u16"),
        (8, "UTF-16 string", "text"),
    ] {
        let converted = table(&format!("| 0 | {size} | {written} | a |"));
        assert_eq!(columns(&converted), [format!("0x00 | {size} | {ours} | a")]);
        assert_eq!(converted.notes, [], "{written}");
    }
}

#[test]
fn what_does_not_fit_is_named_with_its_line_and_kept_in_the_notes() {
    let converted = table(
        "| 0 | 6 | u32 | wide |\n| 6 | 1 | u8 = 300 | small |\n| 6 | 1 | u8 | twice |\n\
         | 7 | depends on the flags | u8 | vague |\n| next | 4 | u32 | after |\n| 16 | 2 | u16 | fixed |",
    );
    assert_eq!(
        columns(&converted),
        ["0x00 | 6 | bytes | wide", "0x06 | 1 | u8 | small", "0x07 | 9 | bytes | unknown 07", "0x10 | 2 | u16 | fixed"]
    );
    assert_eq!(note_lines(&converted), [3, 4, 5, 6, 7]);
    let record = &converted.load().unwrap().records[0];
    assert_eq!([&record.fields[0].doc, &record.fields[1].doc], ["Type: `u32`", "Value: `300`"]);
    assert!(record.doc.contains("- `vague`: offset `7`, size `depends on the flags`, type `u8`"), "{}", record.doc);
}

#[test]
fn sizes_that_name_earlier_fields_become_rows_of_varying_size() {
    let converted = table(
        "| 0 | 2 | u16 | point count n |\n| 2 | 8n | u32[2][] | points |\n| 2 + 8 × n | 1 | u8 | name length |\n\
         | next | name length - 1 | char[] | name |\n| next | | cstring | path |\n| 9 + n | 1 | u8 | elsewhere |",
    );
    let expected = [
        "0x00 | 2 | u16 | point count n",
        "0x02 | varies | u32[2][point_count_n] | points",
        "next | 1 | u8 | name length",
        "next | name_length - 1 | char | name",
        "next | varies | text | path",
    ];
    assert_eq!(columns(&converted), expected);
    assert_eq!(note_lines(&converted), [8]);
}

#[test]
fn a_table_holds_another_only_if_that_is_whole() {
    let page = |last: &str| {
        let lists = "| 0 | 1 | u8 | count |\n| 1 | | Item[count] | items |";
        import(&format!("# Top\n{HEAD}{lists}\n\n# Item\n{HEAD}| 0 | 2 | u16 | a |\n{last}"))
    };
    assert_eq!(columns(&page(""))[1], "0x01 | varies | item[count] | items");
    assert_eq!(note_lines(&page("| 2 | some | bytes | b |")), [5, 11]);
}

#[test]
fn a_row_that_the_checker_refuses_becomes_a_note() {
    let converted = import(
        "| Offset | Type | Name | When |\n|-|-|-|-|\n| 0 | u8 | a | |\n| 1 | u8 | b | a > 1 |\n| next | u8 | c | on Sundays |",
    );
    assert_eq!(rows(&converted).len(), 2);
    assert!(rows(&converted)[1].ends_with("when: a > 1"));
    assert_eq!(note_lines(&converted), [5]);
}

#[test]
fn more_refused_rows_than_the_checker_names_all_become_notes() {
    let tables = (0..700)
        .map(|index| format!("Offset | Type | Name | When\n-|-|-|-\n0 | u8 | a |\n1 | u8 | b | nope {index}\n\n"));
    let converted = import(&tables.collect::<String>());
    assert_eq!((rows(&converted).len(), converted.notes.len()), (700, 700));
    assert!(converted.notes[699].message.contains("too many rows"));
}

#[test]
fn the_byte_order_comes_from_the_text_above() {
    let converted = import(&format!("All numbers are big endian.\n\n# A\n{HEAD}| 0 | 2 | u16 | a |"));
    assert!(converted.load().unwrap().big_endian.otherwise);
    assert_eq!(note_lines(&converted), [4]);
}

#[test]
fn tables_that_were_pasted_from_a_web_page_keep_their_titles_and_their_ends() {
    let text = format!(
        "\u{FEFF}Parts\nSection “Parts”{HEAD}| 0 | 1 | u8 | a |\nA sentence.\nView\n{HEAD}| 0 | 1 | u8 | kept |\n| Kind | Meaning |\n|-|-|\n| 1 | x |"
    );
    let converted = import(&text.replace('\n', "\r\n"));
    assert_eq!(columns(&converted), ["0x00 | 1 | u8 | a", "0x00 | 1 | u8 | kept 00"]);
    assert_eq!(
        Vec::from_iter(converted.load().unwrap().records.into_iter().map(|record| record.name)),
        ["parts", "view_record"]
    );
    assert!(converted.files[1].text.contains("A sentence.") && converted.files[1].text.contains("| 1 | x |"));
}

#[test]
fn a_row_follows_only_the_row_that_it_names() {
    let converted =
        table("| 0 | 1 | u8 | first tag |\n| after tag | 1 | u8 | header size |\n| after header | 1 | u8 | body |");
    assert_eq!(columns(&converted), ["0x00 | 1 | u8 | first tag", "0x01 | 1 | u8 | header size"]);
    assert_eq!(note_lines(&converted), [5]);
}

#[test]
fn a_table_with_no_offsets_is_of_fields_unless_it_lists_type_codes() {
    let converted =
        import("Type | Name | Size\n-|-|-\n0x01 | Pair | 8\n\nType | Name | Size\n-|-|-\nu16 | a | 2\nu8 | b | 1");
    assert_eq!(columns(&converted), ["0x00 | 2 | u16 | a", "0x02 | 1 | u8 | b"]);
}

#[test]
fn text_stays_text() {
    let converted =
        import("Offset | Type | Name | Notes\n-|-|-|-\n0 | u8 | no | }, x: &a {{layout}} [y](javascript:z)");
    let format = converted.load().unwrap();
    let field = &format.records[0].fields[0];
    assert_eq!(field.label, "no");
    assert_eq!(layoutc_spec::prose::text(&format, &field.doc), "}, x: &a {{layout}} y");
}

#[test]
fn a_note_that_cannot_be_rewritten_does_not_cost_its_field() {
    let converted = import("Offset | Type | Name | Notes | More\n-|-|-|-|-\n0 | u8 | a | a stray ` | {{x}}");
    assert_eq!(columns(&converted), ["0x00 | 1 | u8 | a"]);
    assert_eq!(note_lines(&converted), [1]);
}

#[test]
fn a_page_with_no_table_is_refused() {
    let error = import_page(&File::new("a.md", format!("# A\n\n```\n{HEAD}| 0 | 1 | u8 | a |\n```"))).unwrap_err();
    assert!(error.to_string().starts_with("a.md:1: this page has no `layout` block"));
}
