use pulldown_cmark::{CodeBlockKind, Parser};

use super::*;
use crate::{Code, Diagnostics, RecordId, Schema};

const YAML: &str = "\
layoutc: 1
name: toy
title: Toy
root: header
games: { one: Game One, two: Game Two }
subject: [one]
sources: { notes: { name: The notes } }
published_by: notes
pages: [first.md, more/second.md]
constants:
  grid: { value: 16, confidence: observed }
records:
  header:
    doc: DOC
    population: { one: 12000 }
    fields:
      - { offset: 0, size: 4, type: u32, field: item count, confidence: observed }
claims:
  small: { says: SAYS, holds: item_count < 9, rate: true, confidence: observed, published: { one: 1234/12000 } }
";

fn load(page: &str, doc: &str, says: &str) -> Result<Format, Diagnostics> {
    let yaml = YAML.replace("DOC", doc).replace("SAYS", says);
    let second = "# Second\n\n## Far away\n\n[back](../first.md)";
    Schema::from_files("", [("format.yaml", &*yaml), ("first.md", page), ("more/second.md", second)]).load()
}

fn toy() -> Format {
    load("# First", "A header.", "It is small.").unwrap()
}

#[test]
fn a_mistake_in_a_page_has_its_line_and_column() {
    let mistakes = [
        ("{{claim smal}}", "there is no claim `smal`"),
        ("[x](field:header.count)", "there is no field `count`"),
        ("[x](field:header)", "`header` names no record"),
        ("[x](third.md)", "there is no page `third.md`"),
        ("[x](more/second.md#near)", "there is no heading `near`"),
        ("[x](#far-away)", "there is no heading `far-away`"),
        ("[x](javascript:alert(1))", "a link cannot lead to `javascript:`"),
        ("![x](picture.tga)", "there is no page `picture.tga`"),
        ("{{record header}}", "an item cannot be placed here"),
        ("{{figure small two}}", "`small` has no published figure for `two`"),
        ("{{figure small}}", "`figure` has the wrong arguments"),
        ("{{observed three}}", "there is no game or source `three`"),
        ("{{sourced one}}", "a Sourced sentence has no source"),
        ("{{recrod header}}", "there is no directive `recrod`"),
    ];
    for (mistake, message) in mistakes {
        let errors = load(&format!("# First\n\n{{{{proven}}}} a\n頂点 {mistake}\n"), "x", "y").unwrap_err();
        let found: Vec<_> =
            errors.iter().map(|error| (error.code, error.line, error.column, &*error.message)).collect();
        assert_eq!(found, [(Code::BadReference, 4, 4, message)]);
    }
}

#[test]
fn a_mistake_in_a_note_has_its_line_and_column() {
    let errors = load("# First", "See [it](record:head).", "'{{constant grit}}'").unwrap_err();
    assert_eq!(errors.iter().map(|error| (error.line, error.column)).collect::<Vec<_>>(), [(14, 14), (19, 19)]);
    assert!(load("# First", "'{{record header}}'", "y").is_err(), "a note that placed an item could contain itself");
}

#[test]
fn a_question_names_members_that_exist() {
    let load = |about: &str, settled_by: &str| {
        let mystery = "      - { offset: 4, size: 4, type: u32, field: odd word, confidence: unknown }\nclaims:";
        let yaml = YAML.replace("pages: [first.md, more/second.md]\n", "").replace("claims:", mystery);
        crate::load_str(&format!(
            "{yaml}questions:\n  why: {{ asks: Why, about: {about}, settled_by: '{settled_by}' }}"
        ))
    };
    let about = load("[header, header.item count]", "A test.").unwrap().questions.remove(0).about;
    assert_eq!(about, ["odd_word", "item_count"].map(|name| (RecordId(0), name.to_owned())));
    for (about, settled_by, message) in [
        ("head", "", "there is no record `head`"),
        ("header.odd", "", "there is no field `odd`"),
        ("header", "[x](claim:big)", "there is no claim `big`"),
    ] {
        let errors = load(about, settled_by).unwrap_err();
        assert_eq!((errors[0].line, &*errors[0].message), (21, message));
    }
}

#[test]
fn code_holds_no_directives() {
    let page = "# First\n\n`{{nothing}}`\n\n```\n{{nothing}}\n```\n[x](more/second.md#far-away)";
    assert_eq!(load(page, "x", "y").err(), None);
    assert!(load(&page.replace('`', ""), "x", "y").is_err());
}

#[test]
fn an_item_cuts_its_paragraph() {
    let pieces = Reader::new(&toy()).parse("Before\n{{record header}}\n{{layout}}", Some("first.md")).pieces;
    let before = [Event::Start(Tag::Paragraph), Event::Text("Before\n".into()), Event::End(TagEnd::Paragraph)];
    assert_eq!(pieces[..3], before.map(Piece::Markdown));
    assert_eq!(pieces[3..], [Block::Record(RecordId(0)), Block::Layout].map(Piece::Block));
}

#[test]
fn plain_text_has_the_numbers_and_no_schema_links() {
    let note = "[The count](field:header.item_count) is small in {{figure small one}} of {{population header\none}} \
                files, by {{constant grid}}. {{observed one notes}}";
    let words = "The count is small in 1,234 of 12,000 of 12,000 files, by 16.";
    assert_eq!(plain(&toy(), note), format!("{words} (Observed, Game One, The notes)"));
    assert_eq!(text(&toy(), note), words);
}

#[test]
fn plain_markdown_keeps_its_structure() {
    let note = "A *b* `c`, a_b and <https://example.com>.\n\n- one\n  1. two\n\n|a|b|\n|---|---|\n|`x`|y|";
    assert_eq!(
        plain(&toy(), note),
        note.replace("<https://example.com>", "[https://example.com](<https://example.com>)")
    );
}

#[test]
fn plain_markdown_has_no_markup_that_rustdoc_would_act_on() {
    let parts = ["<b>", "\n\n", "\n", "    ", "```", "~~~", "- ", "> ", "[T]", "`", "1. ", "&#32;", "\\", "\u{202E}"];
    let format = toy();
    for choice in 0..parts.len().pow(4) {
        let part = |place| parts[choice / parts.len().pow(place) % parts.len()];
        let note = [part(0), part(1), part(2), "x", part(3)].concat();
        let markdown = plain(&format, &note);
        let unresolved = |_| panic!("{note:?} gave a link in {markdown:?}");
        for event in Parser::new_with_broken_link_callback(&markdown, pulldown_cmark::Options::all(), Some(unresolved))
        {
            let is_safe = match &event {
                Event::Start(Tag::CodeBlock(kind)) => *kind == CodeBlockKind::Fenced("text".into()),
                event => !matches!(event, Event::Html(_) | Event::InlineHtml(_)),
            };
            assert!(is_safe && !markdown.contains('\u{202E}'), "{note:?} gave {event:?} in {markdown:?}");
        }
    }
}
