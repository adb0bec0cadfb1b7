//! Pages in the syntax of the engine wiki.

use layoutc_convert::{File, Image, Wiki, import_page, import_pages};

use crate::{import, note_lines, rows};

pub const CHEST: &str = include_str!("chest.md");

const LOCK: &str =
    "## Pins\n\n```layout\ntitle: Lock\nfields: [{at: 0, size: 1, type: u8, name: pins, level: proven}]\n```";

#[test]
fn blocks_become_records() {
    let converted = import(CHEST);
    let expected = [
        r#"offset: 0x00, size: 4, type: char, field: magic, confidence: proven, value: "CHS\0", required: true"#,
        "offset: 0x04, size: 2, type: u16, field: item count, confidence: sourced, source: chest-files, doc: At most 9.",
        "offset: 0x06, size: 2, type: u16, field: weight, confidence: observed, games: [first-game]",
        "offset: 0x06, size: 2, type: u16, field: price, confidence: observed, games: [second-game]",
        r#"offset: 0x08, size: varies, type: "chest_item[item_count]", field: items, confidence: proven"#,
        r#"offset: 0x00, size: 4, type: u32, field: "null", confidence: unknown, value: 0xFFFFFFFF"#,
        "offset: 0x04, size: 4, type: bytes, field: unknown 04, confidence: unknown, doc: The page does not describe these bytes.",
    ];
    assert_eq!(rows(&converted), expected);
    let format = converted.load().unwrap();
    assert!(format.big_endian.otherwise);
    assert_eq!(format.games["first-game"], "First Game");
    assert_eq!(format.sources["opener-chests"].url.as_deref(), Some("https://example.com/opener"));
    assert_eq!(format.questions[0].asks, "What is the first word?\n\nIt never changes. {{unknown}}");
    assert_eq!(note_lines(&converted), [5, 16, 17]);
}

#[test]
fn prose_gets_our_directives_and_links() {
    let files =
        [File::new("docs/engines/toy/files/chest.md", CHEST), File::new("docs/engines/toy/files/lock.md", LOCK)];
    let wiki = import_pages(&files).unwrap();
    assert_eq!(Vec::from_iter(wiki.formats.iter().map(|format| &format.name)), ["chest", "lock"]);
    let expected = "\
# Chest files

A chest lists its [items](overview.md#items). {{proven first-game}} (every `chest` file) \
It has a [lock](format:lock/overview.md#pins). {{sourced opener-chests}}
Keys are elsewhere. {{observed second-game}} (two files) *(only in Second Game)*
Code such as `:proven` stays, and so does this:unknown.

{{record chest_header}}

## Items

{{record chest_item}}

**Open question:** What is the first word?

> **Note**
> An aside.

## Implementations

- [lockpick](https://example.com/lockpick)
";
    assert_eq!(wiki.formats[0].files[1].text, expected);
}

#[test]
fn a_malformed_page_is_refused_at_its_line() {
    for (text, start) in [
        ("---\ntitle: A\ngames: a: b\n---\n", "a.md:3: the front matter is not YAML"),
        ("\n\n```layout\ntitle: A\n```", "a.md:4: this `layout` block has no list of `fields`"),
        ("```layout\nfields:\n  - {at: 0}\n  - words\n```", "a.md:4: a field is"),
        ("a\nb\0", "a.md:2: this has a zero byte"),
    ] {
        let error = import_page(&File::new("a.md", text)).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn games_that_every_block_names_are_not_repeated_in_its_rows() {
    let converted = import(&LOCK.replace("title: Lock", "title: Lock\ngames: [one]"));
    assert_eq!(rows(&converted), ["offset: 0x00, size: 1, type: u8, field: pins, confidence: proven"]);
    assert_eq!(converted.load().unwrap().subject, ["one"]);
}

#[test]
fn pictures_get_a_place_beside_their_pages() {
    let text = "![A](art/My%20Map.PNG) ![B](../my-map.png) ![again](art/My%20Map.PNG)\n![lost](gone.png)\n";
    let files = [File::new("docs/a/lock.md", format!("{text}\n{LOCK}")), File::new("docs/b.md", "![B](my-map.png)")];
    let wiki = Wiki::of_pages(&files, &|path| !path.contains("gone")).unwrap();
    let expected = "![A](images/my-map.png) ![B](images/my-map-2.png) ![again](images/my-map.png)\nlost\n";
    assert!(wiki.formats[0].files[1].text.contains(expected), "{}", wiki.formats[0].files[1].text);
    assert_eq!(note_lines(&wiki.formats[0]), [2]);
    let image = |source: &str, format: Option<&str>, name: &str| Image {
        source: source.into(),
        format: format.map(String::from),
        name: name.into(),
    };
    let images = [
        image("docs/a/art/My Map.PNG", Some("lock"), "images/my-map.png"),
        image("docs/my-map.png", Some("lock"), "images/my-map-2.png"),
        image("docs/my-map.png", None, "images/my-map.png"),
    ];
    assert_eq!(wiki.images, images);
}

#[test]
fn links_may_be_references_or_bare_names() {
    let text = format!("See [the key][k], [Key][] and [key].\n\n{LOCK}\n\n[k]: The%20Key.md\n[key]: <The Key>\n");
    let wiki = import_pages(&[File::new("lock.md", text), File::new("The Key.md", "A key.")]).unwrap();
    let expected = "See [the key](site:the-key.md), [Key](site:the-key.md) and [key](site:the-key.md).";
    assert!(wiki.formats[0].files[1].text.contains(expected), "{}", wiki.formats[0].files[1].text);
}
