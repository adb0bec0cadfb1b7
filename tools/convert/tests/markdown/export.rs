//! The Markdown export.

use layoutc_convert::{Converted, export, import_pages};
use layoutc_spec::prose::{events, headings};
use layoutc_spec::{Element, Format, Link, Record, RecordId, Role, Scalar, Schema, Shape, format_dirs};
use pulldown_cmark::{Event, Options, Parser, Tag};

const TOY: &str = r#"
layoutc: 1
name: toy
title: "Toy: <b>"
root: header
byte_order: big
games: { one: Game One, two: Game II }
sources: { notes: { name: The notes, url: "https://example.com/a_(b)" } }
published_by: notes
pages: [intro.md]
records:
  header:
    fields:
      - { offset: 0, size: 4, type: char, field: magic, value: "T|`\0", required: true, confidence: proven }
      - { offset: 4, size: 8, type: u64, field: mask, value: 0xFFFFFFFFFFFFFFFF, confidence: { one: proven, two: sourced }, source: notes }
      - { offset: 12, size: 1, type: u8, field: kind, enum: kind, confidence: observed, games: [two], doc: "<script>a|b</script>\n\n`c|d` :::e" }
      - { offset: next, size: 2, type: u16, field: <i>small</i>, when: is_large, byte_order: little, confidence: inferred }
      - { offset: next, size: 1, type: u8, field: part count, confidence: proven }
      - { offset: next, size: varies, type: "part[part count]", field: parts, confidence: proven }
      - { offset: next, size: varies, type: text, field: name, encoding: utf16, confidence: proven }
    let:
      is_large: { value: "kind == kind::large" }
  part:
    fields:
      - { offset: 0, size: 3 bits, type: u8, field: low, confidence: proven }
      - { offset: next, size: 5 bits, type: u8, field: high, confidence: proven }
      - { offset: 1, size: 8, type: text, field: tag, confidence: proven }
      - { offset: 9, size: 4, type: u32, field: data offset, confidence: proven }
    links:
      data: { at: data_offset, size: 2, of: bytes, section: data }
layout: { confidence: inferred, sections: { data: {} } }
enums:
  kind: { type: u8, values: [{ value: 3, name: large, confidence: proven }] }
claims:
  few: { says: There are few parts., holds: part_count < 9, confidence: observed, published: { one: 1500/1500 } }
"#;

const INTRO: &str = "# Intro\n\nSee [the kinds](enum:kind) and ![a map](map.png). {{sourced notes}}\n\n\
    1. One\n   - *Two*\n\n> ```\n> <code>\n> ```\n\n{{record part}}\n";

pub fn toy() -> Format {
    Schema::from_files("", [("format.yaml", TOY), ("intro.md", INTRO)]).load().unwrap()
}

fn formats_in(folder: &str) -> Vec<Format> {
    let dirs = format_dirs(format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(!dirs.is_empty());
    dirs.iter().map(|dir| layoutc_spec::load(dir).unwrap()).collect()
}

/// The format whose files are the examples of the language's reference.
pub fn of_the_reference() -> Format {
    let blocks = include_str!("../../../../docs-site/guide/language.md").split("```yaml\n# ").skip(1);
    let files = blocks.filter_map(|block| block.split("```").next()?.split_once('\n'));
    Schema::from_files("", files.filter(|(name, _)| !name.contains('/'))).load().unwrap()
}

/// The bundled formats, the examples, the feature cases and the format of the reference.
pub fn every_format() -> Vec<Format> {
    let folders = ["schema", "schema/examples", "tests/cases/features"];
    folders.into_iter().flat_map(formats_in).chain([of_the_reference(), toy()]).collect()
}

fn body<'c>(converted: &'c Converted, name: &str) -> &'c str {
    let file = converted.files.iter().find(|file| file.name == name).unwrap_or_else(|| panic!("there is no {name}"));
    file.text.split_once("\n---\n\n").unwrap().1
}

/// What a table says of each field. Sources are compared by name, since their ids are not exported.
fn layout(format: &Format, record: &Record) -> Vec<String> {
    let fields = record.fields.iter().map(|field| {
        let constant = if let Role::Constant(value) = &field.role { Some(value) } else { None };
        let mut games = Vec::from_iter(&field.rating.games);
        games.sort();
        let stored = (field.offset, field.size, field.ty, field.coding, field.big_endian);
        let sources = field.rating.sources.iter().filter(|_| field.rating.level == layoutc_spec::Level::Sourced);
        let sources = Vec::from_iter(sources.map(|id| &format.sources[id].name));
        format!("{:?}", (&field.name, stored, constant, field.when.is_some(), field.width.is_some(), games, sources))
    });
    fields.collect()
}

fn imported_again(format: &Format) -> Converted {
    let mut wiki = import_pages(&export::markdown(format, None).files).unwrap();
    assert_eq!((wiki.formats.len(), wiki.pages.files.len()), (1, 0));
    wiki.formats.remove(0)
}

#[test]
fn exported_tables_import_to_the_same_layout() {
    let format = toy();
    let converted = imported_again(&format);
    let again = converted.load().unwrap();
    assert_eq!(again.records.len(), 2);
    for (before, after) in format.records.iter().zip(&again.records) {
        assert_eq!(layout(&format, before), layout(&again, after));
    }
    assert_eq!(again.records[0].fields[3].when.as_ref().unwrap().text, "kind == 3");
    for (before, after) in format.records[0].links.iter().zip(&again.records[0].links) {
        assert_eq!((&before.name, &before.element, &before.shape), (&after.name, &after.element, &after.shape));
    }
    assert!(again.big_endian.otherwise);
    assert_eq!(again.title, format.title);
}

/// A row of a record's table.
enum Row<'f> {
    Field(usize),
    Link(&'f Link),
}

fn rows(format: &Format, record: RecordId) -> Vec<Row<'_>> {
    let inline = record.inline_links(format).flat_map(|(id, link)| {
        [Row::Link(link)].into_iter().chain(id.trailer(format).map(|field| Row::Field(field.index)))
    });
    (0..format[record].leading_fields().len()).map(Row::Field).chain(inline).collect()
}

/// What a link holds and how it ends. Padding comes back as bytes, and a count may come back as a size.
fn content(format: &Format, link: &Link) -> String {
    let element = match &link.element {
        Element::Record(record) => format[*record].name.trim_end_matches("_record").into(),
        Element::Text(own) => format!("{:?}", own.unwrap_or(format.encoding.otherwise)),
        Element::Padding | Element::Scalar(Scalar::U8) => "Bytes".into(),
        other => format!("{other:?}"),
    };
    let terminator = link.tail.as_ref().filter(|_| link.shape == Shape::Terminated).map(|tail| &tail.terminator);
    let end =
        (terminator, matches!(link.shape, Shape::Until(_)), matches!(link.shape, Shape::Rest | Shape::Within(None)));
    format!("{:?}", (element, end, link.when.is_some(), link.packing.is_some(), link.big_endian))
}

/// The rows of a format that an export and an import change, as `record.name`. Each must be named in a note.
fn changed_rows(format: &Format) -> Vec<String> {
    let pages = export::markdown(format, None).files;
    let converted = imported_again(format);
    let again = converted.load().unwrap();
    let mut changed = Vec::new();
    for id in format.record_ids().filter(|&id| !rows(format, id).is_empty()) {
        let record = &format[id];
        let page = pages
            .iter()
            .find(|page| page.name.replace("-record", "") == format!("records/{}.md", record.name))
            .unwrap();
        let lines = page.text.lines().zip(1..).skip_while(|(text, _)| !text.starts_with("| Offset")).skip(2);
        let names = [record.name.clone(), format!("{}_record", record.name)];
        let twin = again.records.iter().find(|twin| names.contains(&twin.name)).unwrap();
        let [before, after] = [layout(format, record), layout(&again, twin)];
        for (row, (_, line)) in rows(format, id).into_iter().zip(lines) {
            let (name, is_same) = match row {
                Row::Field(index) => (&record.fields[index].name, after.contains(&before[index])),
                Row::Link(link) => match twin.links.iter().find(|own| own.name == link.name) {
                    Some(own) => (&link.name, content(&again, own) == content(format, link)),
                    // One number, or a fixed run of bytes, comes back as a field.
                    None => (&link.name, twin.fields.iter().any(|field| field.name == link.name)),
                },
            };
            let is_named = converted.notes.iter().any(|note| note.file == page.name && note.line == line);
            assert!(is_same || is_named, "{}: `{}.{name}` changes without a note", format.name, record.name);
            changed.extend(is_named.then(|| format!("{}.{}.{name}", format.name, record.name)));
        }
    }
    changed
}

#[test]
fn each_row_of_each_format_imports_again_or_is_named() {
    every_format().iter().for_each(|format| drop(changed_rows(format)));
}

#[test]
fn in_the_bundled_formats_only_unions_and_compressed_data_do_not_import_again() {
    let changed = Vec::from_iter(formats_in("schema").iter().flat_map(changed_rows));
    let expected = [
        "dcp.envelope.payload",
        "dcx.header.payload",
        "dcx-edge.header.payload",
        "flver2.gx_item.payload",
        "flver2.gxmd.entries",
        "flver2.gxmd_entry.value",
    ];
    assert_eq!(changed, expected);
}

#[test]
fn a_topic_has_no_directive_left() {
    let converted = export::markdown(&toy(), None);
    let expected = "See [the kinds](../../enums/#kind) and a map. *\\[Sourced · The notes\\]*\n\n\
        1. One\n   \n   - *Two*\n\n> ```\n> <code>\n> ```\n\n> **Record [`part`](../../records/part/).**\n";
    assert_eq!(body(&converted, "topics/intro.md"), expected);
    assert_eq!(Vec::from_iter(converted.notes.iter().map(|note| (&*note.file, note.line))), [("intro.md", 3)]);
    assert!(body(&converted, "claims.md").contains("| Game One | 1,500 of 1,500 |"));
}

#[test]
fn no_page_has_html_and_every_link_leads_to_a_page_and_its_heading() {
    for format in every_format() {
        let converted = export::markdown(&format, None);
        for file in &converted.files {
            assert!(!file.name.ends_with("/index.md"), "a site serves {} as its folder", file.name);
            let text = body(&converted, &file.name);
            let is_html = |event: Event| matches!(event, Event::Html(_) | Event::InlineHtml(_));
            assert!(!Parser::new_ext(text, Options::ENABLE_TABLES).any(is_html), "{text}");
            for (event, _) in events(text) {
                let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
                let (path, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
                let path = layoutc_spec::prose::beside(&file.name.replace(".md", "/"), path);
                if !path.starts_with("..") && !dest_url.contains(':') {
                    let target = body(&converted, &format!("{}.md", path.trim_end_matches('/')));
                    assert!(anchor.is_empty() || headings(target).iter().any(|own| own.anchor == anchor), "{dest_url}");
                }
            }
        }
    }
}

#[test]
fn a_union_has_a_table_of_its_cases() {
    let converted = export::markdown(&of_the_reference(), None);
    let page = body(&converted, "records/property.md");
    assert!(page.contains("| next | length | union | value |"), "{page}");
    assert!(page.contains("| dashes | kind >= 3 | The rest of the enclosing data, as `u16`. |"), "{page}");
}
