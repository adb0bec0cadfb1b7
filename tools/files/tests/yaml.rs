//! Dumps, as people and their shells really edit and save them.

use layoutc_files::yaml::{self, Edited, Mistake, Value};

fn value(yaml: &str) -> Value {
    serde_yaml::from_str(yaml).unwrap()
}

/// Reads a dump of a Japanese name and a note of two lines, whose second line is now `line`.
fn read(line: &str) -> Result<Value, Mistake> {
    let original = value("{ first: '火炎壺', name: \"a\\x01\", note: \"one\\ntwo\" }");
    Edited::check(&format!("first: 火炎壺\n{line}\nlast: 1\n"), &original)?.deserialize()
}

#[test]
fn a_slip_is_an_error_with_its_line() {
    for (line, says) in [
        (r#"name: "N:\tex\new\rock_a.tif""#, "single quotes"),
        (r#"name: "N:\GR\data""#, "single quotes"),
        (r#"name: "C:\users""#, "single quotes"),
        (r#"name: "tex\x64.tif""#, "single quotes"),
        (r#"name: "tex\_a.tif""#, "single quotes"),
        (r#"name: "a\nb""#, "single quotes"),
        ("name: 'a\tb'", "control character"),
        ("name: #00#blade", "`#` starts a comment"),
        ("name: Material #25", "`#` starts a comment"),
        ("name: 日本 #25", "`#` starts a comment"),
        ("name:", "`name` has no value"),
        ("name: ‘rock_a.tif’", "curly"),
        ("name: [“a”]", "curly"),
        ("name: 'τü½τéÄσú║'", "code page"),
        ("name: 'чБлчВОхг║'", "code page"),
        ("name: '轣ｫ轤主｣ｺ'", "code page"),
        ("name: '鐏\u{E0A4}値澹?'", "code page"),
        ("name: '???'", "code page"),
        ("name: 'cafÃ©'", "code page"),
        ("name: a: b", "not allowed"),
        ("name: rock'", "opening quote"),
        ("name: 'rock’", "close the text"),
        ("first: again", "`first` is given twice"),
    ] {
        let mistake = read(line).expect_err(line);
        assert!(mistake.line == 2 && mistake.message.contains(says), "{line}: {mistake}");
    }
}

#[test]
fn what_is_meant_is_read() {
    for (line, text) in [
        (r"name: N:\tex\new.tif", r"N:\tex\new.tif"),
        (r#"name: "N:\\tex \"a\"""#, r#"N:\tex "a""#),
        (r#"name: "a\u0009\u00C3\u00A9""#, "a\tÃ©"),
        (r#"name: "a\x01""#, "a\u{1}"),
        (r#"note: "three\nfour""#, "three\nfour"),
        ("name: wood # was stone", "wood"),
        ("name: 'Material #25' #new", "Material #25"),
        ("name: '‘a’'", "‘a’"),
        ("name: ''", ""),
        ("name: the 'old'", "the 'old'"),
        ("name: 黒い火炎壺", "黒い火炎壺"),
        ("name: 一二三四五六七八九", "一二三四五六七八九"),
        ("name: épée", "épée"),
    ] {
        assert_eq!(read(line).expect(line)[&line[..4]], text);
    }
    assert_eq!(read("count: 2 #was 3").unwrap()["count"], 2);
}

#[test]
fn a_dump_is_ascii_and_reads_back_in_either_encoding() {
    let mut original = value("{ floats: [0.1, 1e30, -0.0, .inf], items: [{ a: [] }, {}], end_of_dump: true }");
    original["text"] = "it's: #1 \"\\\u{1B}\n\t\u{85}\u{2028}é 日本\u{3000}𝄞 ".into();
    let dump = yaml::print(&original);
    assert!(dump.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')) && dump.contains("1.0e"), "{dump}");
    let utf16 = format!("\u{FEFF}{}", dump.replace('\n', "\r\n"));
    for file in [dump.into_bytes(), utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let text = yaml::decode(&file).unwrap();
        let edited = Edited::check(&text, &original).unwrap();
        assert_eq!((edited.deserialize(), edited.require_end()), (Ok(original.clone()), Ok(())));
    }
    assert_eq!(yaml::decode(b"a: 1\nb: \x89\xCE").unwrap_err().line, 2);
    assert_eq!([yaml::widen(0.1), yaml::widen(7.038531e-26) as f32 as f64], [0.1, 7.038531e-26f32.into()]);
}

#[test]
fn a_path_a_cut_and_an_overflow_have_their_lines() {
    let edited = Edited::check("a: 1\nb:\n  - c: 1\n  - c: 2\n    d: [1,\n      1e39]\n", &Value::Null).unwrap();
    assert_eq!(["a", "b[1].c", "b[1].d[1]", "b[1].e", "z"].map(|path| edited.line(path)), [1, 4, 6, 4, 1]);
    assert_eq!([edited.require_end(), edited.require_f32()].map(|check| check.unwrap_err().line), [6, 6]);
}

#[test]
fn changes_name_what_was_edited_added_removed_and_moved() {
    let old = value("items: [{ name: a, at: [1, 2] }, { name: b }, { name: c, n: 1 }]");
    for (new, expected) in [
        ("[{ name: a, at: [1, 2] }, { name: b }, { name: c, n: 1 }]", &[][..]),
        ("[{ name: z, at: [1, 2] }, { name: b }, { name: c, n: 1 }]", &["items[0].name: 'a' -> 'z'"]),
        (
            "[{ name: b }, { name: a, at: [1, 3] }, { name: c, n: 1 }]",
            &["items: reordered", "items[1].at: [1, 2] -> [1, 3]"],
        ),
        ("[{ name: b }, { name: c, n: 2 }]", &["items[0] (name 'a'): removed", "items[1].n: 1 -> 2"]),
        (
            "[{ name: d }, { name: a, at: [1, 2] }, { name: b }, { name: c }]",
            &["items[0] (name 'd'): added", "items[3].n: removed"],
        ),
    ] {
        assert_eq!(yaml::changes(&old, &value(&format!("items: {new}"))), expected);
    }
}

#[test]
fn parse_agrees_with_serde_yaml_and_goes_deeper() {
    let text = "a: [1, -2, 0x1F, 012, 1.5, 1.0e30, .inf, 18446744073709551615, true, ~, x y, '1', !!str 2]\nb: &b { c: [] }\nd: *b";
    assert_eq!(yaml::parse(text).unwrap(), value(text));
    assert!(yaml::parse(&"- ".repeat(yaml::TREE_DEPTH_LIMIT)).is_ok());
    assert!(yaml::parse(&"- ".repeat(yaml::TREE_DEPTH_LIMIT + 1)).unwrap_err().message.contains("1024 deep"));
    assert_eq!(yaml::parse("a: 1\n---\nb: 2").unwrap_err().line, 2);
}

#[test]
fn an_item_is_known_by_its_name_wherever_that_is() {
    let old = value("[{ flags: 1, name: a, n: 1 }, { flags: 1, name: b, n: 2 }, { flags: 1, name: c, n: 3 }]");
    let new = value("[{ flags: 1, name: z, n: 2 }, { flags: 1, name: c, n: 4 }]");
    assert_eq!(yaml::changes(&old, &new), ["[0] (name 'a'): removed", "[0].name: 'b' -> 'z'", "[1].n: 3 -> 4"]);
}
