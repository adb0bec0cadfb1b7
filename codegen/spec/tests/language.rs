//! What the loader makes of the language, and where the checker draws its lines.

use layoutc_spec::*;

/// A schema with these rows in its root, each `offset size type name` and any more keys, and then `rest`.
fn schema(rows: &[&str], rest: &str) -> String {
    let row = |row: &&str| {
        let [offset, size, ty, name, more @ ..] = &row.splitn(5, ' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
        format!(
            "    - {{ offset: {offset}, size: {size}, type: {ty}, field: {name}, confidence: unknown, {} }}\n",
            more.concat()
        )
    };
    format!(
        "layoutc: 1\nname: t\nroot: top\nrecords:\n  top:\n    fields:\n{}{rest}",
        rows.iter().map(row).collect::<String>()
    )
}

fn root(rows: &[&str], rest: &str) -> Record {
    load_str(&schema(rows, rest)).unwrap().records.remove(0)
}

fn codes(rows: &[&str], rest: &str) -> Vec<Code> {
    load_str(&schema(rows, rest)).err().iter().flat_map(|errors| errors.iter().map(|error| error.code)).collect()
}

/// The tree of an expression over some fields.
fn tree(text: &str) -> Expr {
    let rest = format!(
        "    let: {{ x: '{text}' }}
constants: {{ grid: {{ value: 16, confidence: unknown }} }}
bits: {{ flags: {{ type: u64, values: [{{ mask: 2, name: Wide, confidence: unknown }}, {{ mask: 0xF000000000000000, name: top, confidence: unknown }}] }} }}
enums: {{ shape: {{ type: u8, values: [{{ value: 3, name: LongLine, with: {{ bytes: 8 }}, confidence: unknown }}] }} }}"
    );
    let rows = ["0 8 u64 a enum: flags", "8 1 u8 b enum: shape", "9 4 f32 c", "13 2 char d"];
    root(&rows, &rest).lets.remove(0).value.expr
}

#[test]
fn operators_bind_as_documented() {
    for (plain, bracketed) in [
        ("a & b != 0", "(a & b) != 0"),
        ("a | b ^ a & b << 1 + 2 * -a", "a | (b ^ (a & (b << (1 + (2 * (-a))))))"),
        ("a - b - 1", "(a - b) - 1"),
        ("a == 1 || b == 2 && !(a in [3])", "(a == 1) || ((b == 2) && (!(a in [3])))"),
        ("if a > 0 then 1 else 2 + b", "if a > 0 then 1 else (2 + b)"),
    ] {
        assert_eq!(tree(plain), tree(bracketed), "{plain}");
    }
    assert_ne!(tree("a - b - 1"), tree("a - (b - 1)"));
}

#[test]
fn names_are_replaced_by_what_they_mean() {
    for (sugar, plain) in [
        ("a.wide", "a & 2 != 0"),
        ("a.top", "a >> 60 & 15"),
        ("b == shape::long_line", "b == 3"),
        ("b.bytes", "if b in [3] then 8 else 0"),
        ("a + grid", "file.a + 0x10"),
        ("c * 2", "c * 2.0"),
        ("c > 1e-1", "c > 0.1"),
    ] {
        assert_eq!(tree(sugar), tree(plain), "{sugar}");
    }
    assert!(tree("c * a").contains(&|expr| matches!(expr.kind, ExprKind::Call(Function::ToFloat, _))));
    assert!(tree(r#"d == "\xFF\0""#).contains(&|expr| expr.kind == ExprKind::Literal(Literal::Bytes(vec![255, 0]))));
    assert!(!tree("a + b").uses_this());
}

#[test]
fn fields_get_their_roles_offsets_and_defaults() {
    let rows = [
        "0 2 bytes reserved value: 0",
        "next 1 u8 count",
        "next 1 u8 length computed: size(data)",
        "next 1 u8 kind allowed: [7, 8]",
        "next 1 u8 reserved value: 0, when: kind == 7",
        "next 1 bool last",
    ];
    let top = root(&rows, "    links: { items: { count: count, of: u8 }, data: { size: length, of: bytes } }");
    let names: Vec<_> = top.fields.iter().map(|field| (&*field.name, field.offset)).collect();
    assert_eq!(names[3..], [("kind", Some(4)), ("reserved_05", Some(5)), ("last", None)]);
    assert_eq!(top.fields[0].role, Role::Constant(Literal::Bytes(vec![0, 0])));
    assert_eq!(top.fields[1].role, Role::Derived);
    assert!(matches!(top.fields[2].role, Role::Computed(_)));
    assert_eq!(top.fields[3].default, Some(Literal::Int(7)));
    assert_eq!(top.fields[5].rules, [Rule::Boolean]);
    assert_eq!(top.links.iter().map(|link| link.section).collect::<Vec<_>>(), [Some(SectionId(1)), Some(SectionId(2))]);
}

#[test]
fn a_partial_record_gets_fillers_in_its_holes() {
    let top = root(&["2 1 bool wide", "10 2 u16 more when: wide"], "    size: 16\n    partial: true");
    let fillers = top.fields.iter().filter(|field| field.filler);
    let fillers: Vec<_> = fillers.map(|field| (&*field.name, field.size, field.when.is_some())).collect();
    assert_eq!(
        fillers,
        [("unknown_00", 2, false), ("unknown_03", 7, false), ("unknown_0a", 2, true), ("unknown_0c", 4, false)]
    );
}

#[test]
fn conditions_that_exclude_each_other_may_share_bytes() {
    let tiled = |first: &str, second: &str| {
        let alternatives = [format!("4 1 u8 x when: '{first}'"), format!("4 1 u8 y when: '{second}'")];
        let rows =
            ["0 1 u8 a", "1 1 u8 b allowed: [1, 5], required: true", "2 2 char c", &alternatives[0], &alternatives[1]];
        codes(&rows, "    size: 5\n    let: { big: a > 9 }")
    };
    for (first, second) in [
        ("big", "9 >= a"),
        ("a == 0", "a > 0"),
        ("b == 1", "b == 5"),
        ("a & 1 == 0", "a & 1 == 1"),
        ("a < b", "a >= b"),
        ("a in [1, 2]", "a != 1 && a != 2"),
        (r#"c == "ab""#, r#"c != "ab""#),
    ] {
        assert_eq!(tiled(first, second), [], "{first}");
    }
    assert_eq!(tiled("big", "a <= 10"), [Code::Overlap]);
    assert_eq!(tiled("a == 1", "a > 1"), [Code::Hole]);
    assert_eq!(tiled(r#"c == "ab""#, r#"c == "cd""#), [Code::Hole]);
    assert_eq!(tiled("a == 1", "b == 1"), [Code::Overlap, Code::Hole]);
}

#[test]
fn many_independent_flags_are_not_enumerated() {
    let optional: Vec<_> = (0..40).map(|bit| format!("next 1 u8 f{bit} when: flags >> {bit} & 1 == 1")).collect();
    let rows: Vec<_> = ["0 8 u64 flags"].into_iter().chain(optional.iter().map(String::as_str)).collect();
    assert_eq!(codes(&rows, ""), []);
    assert_eq!(codes(&rows, "    size: 48"), [Code::Limit]);
}

#[test]
fn what_is_too_deep_or_too_large_is_refused() {
    let lets = |lets: String| codes(&["0 1 u8 a"], &format!("    let:\n{lets}"));
    for text in ["(".repeat(100_000), "-".repeat(100_000), "a + ".repeat(100_000), "len(x => ".repeat(100_000)] {
        assert_eq!(lets(format!("      x: '{text}a'")), [Code::Limit]);
    }
    let chain = (0..2000).map(|n| format!("      l{n}: l{} + 1\n", n + 1)).collect::<String>() + "      l2000: a";
    assert!(lets(chain).iter().all(|code| *code == Code::Limit));

    let doubling = (0..40).map(|n| format!("next 1 u8 f{} when: f{n} == 1 || f{n} == 2", n + 1)).collect::<Vec<_>>();
    assert_eq!(
        codes(&["0 1 u8 f0"].into_iter().chain(doubling.iter().map(String::as_str)).collect::<Vec<_>>(), ""),
        [Code::Limit]
    );

    let record = |n| format!("  r{n}: {{ links: {{ a: {{ of: r{0} }}, b: {{ of: r{0} }} }} }}\n", n + 1);
    assert_eq!(codes(&["0 1 u8 a"], &((0..30).map(record).collect::<String>() + "  r30: {}")), [Code::Limit]);
    assert_eq!(load_str(&"[".repeat(200)).unwrap_err()[0].code, Code::Limit);
}

#[test]
fn errors_stop_at_a_hundred() {
    let rows: Vec<_> = (0..500).map(|n| format!("{n} 1 u8 f{n} colour: red")).collect();
    assert_eq!(codes(&rows.iter().map(String::as_str).collect::<Vec<_>>(), ""), [Code::UnknownKey; MAX_ERRORS]);
}

#[test]
fn columns_count_characters_and_point_into_expressions() {
    for (written, line) in [(r#""名前 > 0 && \"é\" == nope""#, 9), ("|\n        名前 > 0 &&\n          nope", 11)]
    {
        let text = schema(&["0 1 u8 名前 doc: 日本語のメモ"], &format!("    let:\n      条件: {written}\n"));
        for text in [text.clone(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
            let error = &load_str(&text).unwrap_err()[0];
            assert_eq!(error.line, line);
            assert!(error.source.chars().skip(error.column - 1).collect::<String>().starts_with("nope"), "{error:?}");
        }
    }
}

#[test]
fn a_number_that_is_text_keeps_its_spelling() {
    let rest = "title: 1.10\ntables: { ids: { columns: { id: text, n: int }, rows: [{ id: 0x10, n: 0x10, confidence: unknown }] } }";
    let format = load_str(&schema(&["0 1 u8 a"], rest)).unwrap();
    assert_eq!(format.title, "1.10");
    assert_eq!(format.tables[0].rows[0].cells, [Literal::Text("0x10".into()), Literal::Int(16)]);
}

#[test]
fn yaml_as_people_save_it_gives_the_same_format() {
    let clean = "\
layoutc: 1
name: t
root: top
records:
  top:
    fields:
      - { offset: 0, size: 4, type: u32, field: item_count, confidence: proven, doc: 要素の数 }
      - { offset: 4, size: 12, type: float3, field: centre, confidence: proven }
    links: { items: { count: item_count, of: u16 } }
";
    let block = "\
%YAML 1.2
---
# コメント
layoutc: 0x1
name: 't'
root: Top
records:
  Top:
    fields:
    - &row   # the first row
      <<: &sure { <<: { confidence: Proven } }
      offset: 0x00
      size: '4'
      type: U32
      field: Item count
      doc: >
        要素の数

    - { <<: [*sure], offset: 04, size: 0X0C, type: Float3, field: \"centre\", }
    links:
      items:
        count:\titem_count  
        of: U16
...
";
    let essence = |text: &str| {
        let mut top = load_str(text).unwrap().records.remove(0);
        top.fields.iter_mut().for_each(|field| (field.origin, field.label) = Default::default());
        (top.origin, top.links[0].origin) = Default::default();
        top
    };
    for text in [clean, block] {
        for saved in
            [text.to_owned(), format!("\u{FEFF}{text}"), text.replace('\n', "\r\n"), text.trim_end().to_owned()]
        {
            assert_eq!(essence(&saved), essence(clean));
        }
    }
}

#[test]
fn an_anchor_whose_name_ends_in_a_colon_is_read_as_yaml_says() {
    for (odd, message) in [("&none: -1", "there is no record `a`"), ("a: 1, &b: 2", "expected a map")] {
        let yaml = format!("layoutc: 1\nname: case\nroot: a\nrecords: {{ {odd} }}");
        let errors = layoutc_spec::load_str(&yaml).unwrap_err().to_string();
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn a_slip_in_the_yaml_is_reported_at_its_line() {
    let slips = [
        ("\n", "title: a\n\tdoc: b", 4, "does not allow a tab"),
        ("\r", "title: a\rdoc: [", 4, "not YAML"),
        ("\n", "title: !!false a", 3, "as a tag"),
        ("\n", "title: !!bool 7", 3, "as a tag"),
        ("\n", "title: ! (a)", 3, "a leading `!`"),
        ("\n", "title: *a", 3, "before its alias"),
    ];
    for (end, slip, line, message) in slips {
        let errors = layoutc_spec::load_str(&["layoutc: 1", "name: case", slip].join(end)).unwrap_err();
        assert!(errors.to_string().contains(message), "{errors}");
        assert_eq!(errors.iter().next().unwrap().line, line, "{errors}");
    }
}
