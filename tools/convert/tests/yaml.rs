//! The YAML writer.

use layoutc_convert::yaml::{Map, Yaml};
use serde_yaml::Value;

#[test]
fn any_text_reads_back_as_a_key_a_value_and_a_cell() {
    let pieces = [
        "", " ", "a", "no", "Null", "~", "1", "0x10", "1e3", ".inf", "inf", "nan", "-", ": ", " #", ",", "[", "}",
        "&a", "*a", "!", "|", ">", "'", "\"", "\\", "\n", "\r", "\t", "\0", "\u{85}", "\u{2028}", "\u{FEFF}", "é",
        "---", "%",
    ];
    for text in pieces.iter().flat_map(|a| pieces.iter().flat_map(move |b| ["", "z"].map(|c| format!("{a}{b}{c}")))) {
        let entry = Map::new().with(&text, &text);
        let printed = Map::new().with("all", vec![entry.clone().into(), entry.row()]).print();
        let read: Value = serde_yaml::from_str(&printed).unwrap_or_else(|error| panic!("{printed}: {error}"));
        let expected = Value::Mapping([(text.clone().into(), text.into())].into_iter().collect());
        assert_eq!(read["all"], Value::Sequence(vec![expected; 2]), "{printed}");
    }
}

#[test]
fn rows_are_aligned_and_large_entries_stand_apart() {
    let link = |of: &str| Map::new().with("of", of).with("at", Yaml::Hex(10)).with_filled("doc", "").row();
    let links = Map::new().with("a", link("point")).with("longer", link("u8"));
    let records = Map::new().with("one", Map::new().with("links", links)).with("two", Map::new().with("doc", "a\n\nb"));
    let printed = Map::new().with("layoutc", 1).with("pages", vec!["a.md"]).with("records", records).print();
    let expected = "\
layoutc: 1
pages: [a.md]

records:
  one:
    links:
      a:      { of: point, at: 0x0A }
      longer: { of: u8,    at: 0x0A }

  two:
    doc: |-
      a

      b
";
    assert_eq!(printed, expected);
}
