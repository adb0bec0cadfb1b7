//! The exports.

use layoutc_convert::{Converted, export, import_pages};
use layoutc_spec::prose::{events, headings};
use layoutc_spec::{Format, Record, Role, Schema, format_dirs};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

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

fn toy() -> Format {
    Schema::from_files("", [("format.yaml", TOY), ("intro.md", INTRO)]).load().unwrap()
}

fn built_in() -> Vec<Format> {
    let dirs = format_dirs(concat!(env!("CARGO_MANIFEST_DIR"), "/../../schema")).unwrap();
    assert!(!dirs.is_empty());
    dirs.iter().map(|dir| layoutc_spec::load(dir).unwrap()).collect()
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

#[test]
fn the_leading_fields_of_each_built_in_record_import_again_or_are_named() {
    for format in built_in() {
        let converted = imported_again(&format);
        let must_be_whole = ["flver2", "matbin", "tpf", "bnd3", "bnd4", "dcx"].contains(&&*format.name);
        let again = converted.load().unwrap();
        for before in format.records.iter().filter(|record| !record.leading_fields().is_empty()) {
            let after = again
                .records
                .iter()
                .find(|record| [before.name.clone(), format!("{}_record", before.name)].contains(&record.name))
                .unwrap();
            let is_named =
                converted.notes.iter().any(|note| note.message.contains(&format!("a note of `{}`", after.name)));
            if is_named && !must_be_whole {
                continue;
            }
            let count = before.leading_fields().len();
            let [before, after] = [layout(&format, before), layout(&again, after)];
            assert_eq!(Some(&before[..count]), after.get(..count), "{}: {:#?}", format.name, converted.notes);
        }
    }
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
    for format in built_in().into_iter().chain([toy()]) {
        let converted = export::markdown(&format, None);
        for file in &converted.files {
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
fn json_has_the_fields_their_levels_and_the_claims() {
    let converted = export::json(&toy(), None);
    let [document, schema] = [0, 1].map(|index| serde_json::from_str::<Value>(&converted.files[index].text).unwrap());
    assert_eq!(document["layoutc_export"], 1);
    let mask = &document["records"][0]["fields"][1];
    assert_eq!([&mask["offset"], &mask["size"], &mask["type"]], [&json!(4), &json!(8), &json!("u64")]);
    assert_eq!(mask["role"], json!({ "kind": "constant", "value": u64::MAX }));
    let levels = json!({ "level": "sourced", "games": { "one": "proven", "two": "sourced" }, "sources": ["notes"] });
    assert_eq!(mask["confidence"], levels);
    let at = json!({ "kind": "at", "value": { "field": "data_offset", "from": "file", "scale": 1, "absent": null } });
    assert_eq!(document["records"][1]["links"][1]["position"], at);
    assert_eq!(document["claims"][0]["published"], json!({ "one": { "holds": 1500, "of": 1500 } }));
    let keys = |value: &Value| Vec::from_iter(value.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&schema["properties"]), keys(&document));
}
