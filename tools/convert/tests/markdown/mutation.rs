//! Pages with random edits. Each gives a schema that passes the checker, or an error about the page itself.

use layoutc_convert::{File, export, import_page};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const TABLES: &str = "\
# Top

| Offset | Size | Type | Field | When | Confidence | Notes |
|---|---|---|---|---|---|---|
| 0x0 | 4 | char = TOP\\0 | magic | | Proven | [a](#part) |
| 0x4 | 3 bits | u8 | kind | | Sourced · Somebody | |
| next | 5 bits | u8 | count | | :observed{games=\"a\"} | |
| next | 2 | part | first | | Inferred | |
| next | 4 | f32 = 1.5 | scale | kind > 1 | Unknown | |
| next | 2 × count | part[] | parts | | | |

## Part

Offset | Type | Description
-|-|-
0 | short | A number, with a sign.
";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "|", "\n", "\n\n", " ", "`", "```", "```layout\n", ":::", ":::open[", "[", "]", "(", ")", "{{", "}}", "\\{\\{", "{",
    "}", "<a>", "<x:y>", "![", "](b.png)", "](#x)", "\\", "\"", "'", ": ", "#", "- ", "> ", "*", "&#123;", "×", "é", "²",
    "頂", "\u{202E}", "\t", "0", "9", "0x", "99999999999999999999", "4294967296", "-1", "next", "rest", "varies", "[]",
    "[2]", "top", "part", "self", "text", "view", ":sourced", ":proven[", "{games=\"", "{{record top}}", "[r]: /x\n", "[r]",
    "<!--", "-->", "\n---\n", "<br>", " per ", "..", "–", "**", "big-endian", "Always \"A\"", "[r][]", "Bytes", "End",
];

fn edited(seed: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec((any::<Index>(), 0..6usize, select(PIECES)), 1..6).prop_map(move |edits| {
        let mut text = seed.to_owned();
        for (at, len, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + len), piece);
        }
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edited_page_imports_or_is_refused_at_a_line(text in prop_oneof![edited(TABLES), edited(crate::wiki::CHEST)]) {
        let lines = 1..=text.lines().count() + 1;
        match import_page(&File::new("page.md", &text)) {
            Ok(converted) => {
                prop_assert!(converted.notes.iter().all(|note| lines.contains(&note.line)), "{:?}", converted.notes);
                export::markdown(&converted.load().unwrap(), None);
            }
            Err(error) => prop_assert!(lines.contains(&error.0.line) && !error.0.message.starts_with("no schema"), "{error}"),
        }
    }
}
