use layoutc_runtime::{ErrorKind, Level, Observed};
use layoutc_tests::hex;

feature!(scalars, "cases/features/scalars");
feature!(constraints, "cases/features/constraints");
feature!(text, "cases/features/text");
feature!(conditions, "cases/features/conditions");
feature!(names, "cases/features/names");
feature!(computed, "cases/features/computed");
feature!(partial, "cases/features/partial");
feature!(expressions, "cases/features/expressions");

#[test]
fn scalars_have_their_values_and_levels() {
    let bytes = scalars::sample("'SC' FE 01 FFFFFFFFFFFFFFFF 000000000000F83F 0000803F 0100C07F 0100 FFFF 0300 AB CD");
    let view = scalars::View::parse_strict(&bytes).unwrap();
    assert_eq!((view.tiny().proven(), view.flag().at_least::<Observed>()), (-2, true));
    assert_eq!((view.huge().get(), view.real().get()), (u64::MAX, 1.5));
    assert_eq!(view.point().get().map(f32::to_bits), [0x3F80_0000, 0x7FC0_0001]);
    assert_eq!((view.type_().get(), view._2nd_raw().get()), ([1, -1, 3], [0xAB, 0xCD]));
    assert_eq!((view.huge().level(), scalars::View::FIELDS[3].offset), (Level::Inferred, Some(4)));
    assert_eq!(scalars::Model::default().point, [1.0, 2.0]);
    assert!(scalars::is_match(&bytes) && !scalars::is_match(b"S"));
    assert_eq!(scalars::refusal("'XY'"), r#"magic at 0x0: found "XY", expected "SC""#);
}

#[test]
fn broken_constraints_are_findings_unless_required() {
    assert_eq!(constraints::Model::default().to_bytes().unwrap(), hex("02 03 0000 0000803F 00"));
    assert_eq!(
        constraints::findings("02 05 0100 00000000 03"),
        [
            "mode at 0x1: found 5, expected one of 3, 4 (Observed rule)",
            "reserved at 0x2: found [01 00], expected zeros (Proven rule)",
            "one at 0x4: found [00 00 00 00], expected 1 (Unknown rule)",
            "even at 0x8: found 3, expected `even % 2 == 0` (Inferred rule)",
        ]
    );
    assert_eq!(constraints::findings("01 03 0100 0000803F 00"), [""; 0]);
    assert_eq!(constraints::refusal("03 03 0000 0000803F 00"), "version at 0x0: found 3, expected one of 2, 1, 0, 9");
    assert_eq!(constraints::refusal("09 03 0000 0000803F 00"), "version at 0x0: found 9: version 9 is encrypted");
    assert_eq!(constraints::View::parse(&[0; 9]).unwrap_err().kind(), ErrorKind::OtherFormat);
    assert!(constraints::Model { version: 3, ..Default::default() }.to_bytes().is_err());
}

#[test]
fn fields_choose_the_byte_order_and_the_encoding() {
    let mut model = text::Model { name: "あ".into(), note: "é".into(), ..Default::default() };
    assert_eq!(model.to_bytes().unwrap(), text::sample("'L' 00 0200 82A0 00 C3A9"));
    model.wide = true;
    assert_eq!(model.to_bytes().unwrap(), text::sample("'L' 01 0200 4230 0000 C3A9"));
    model.order = *b"B";
    assert_eq!(model.to_bytes().unwrap(), text::sample("'B' 01 0002 3042 0000 C3A9"));
}

#[test]
fn text_is_never_cut_or_replaced() {
    let error =
        |name: &str| text::Model { name: name.into(), ..Default::default() }.to_bytes().unwrap_err().to_string();
    assert_eq!(error("a\0b"), r#"name: "a\0b" has a NUL, which would end it early"#);
    assert_eq!(error("😀"), r#"name: "😀" has a character that Shift-JIS lacks"#);
    assert_eq!(error("¥"), r#"name: "¥" has a character that Shift-JIS lacks"#);

    let mut unpaired = text::Model::parse(&text::sample("'L' 01 0000 00D8 4100 0000")).unwrap();
    assert_eq!(unpaired.name, "\u{FFFD}A");
    unpaired.order = *b"B";
    assert_eq!(unpaired.to_bytes().unwrap(), hex("'B' 01 0000 D800 0041 0000"));
    unpaired.wide = false;
    assert_eq!(unpaired.to_bytes().unwrap_err().path(), "name");
    // The second of two codes for one character.
    assert_eq!(text::Model::parse(&text::sample("'L' 00 0000 8790 00")).unwrap().name, "≒");
}

#[test]
fn fields_and_links_depend_on_the_version() {
    let old = conditions::sample("00 01  3412 07");
    let item = conditions::View::parse(&old).unwrap().items().first().unwrap();
    assert_eq!((item.id(), item.place().get(), item.last().get()), (None, 0x1234, 7));

    let mut model = conditions::Model::parse(&old).unwrap();
    model.items[0].place = 0x1_0000;
    assert_eq!(model.to_bytes().unwrap_err().to_string(), "items[0].place: 65536 does not fit in 16 bits");
    model.extra = 5;
    assert_eq!(model.to_bytes().unwrap_err().path(), "extra");
    model.version = 2;
    assert_eq!(model.to_bytes().unwrap(), conditions::sample("02 01  00 00000100 07  0500"));
}

#[test]
fn enums_are_open_and_bits_have_parts() {
    use names::{Options, Shape};
    let model = names::Model::parse(&names::sample("01 86")).unwrap();
    assert_eq!((model.shape, model.shape.corners(), model.shape.level()), (Shape::LINE, Some(2), Level::Inferred));
    assert_eq!((model.options.layer(), model.options.closed(), model.is_raised_line()), (3, false, true));
    assert_eq!(model.options.with_closed(true).with_layer(7), Some(Options(0x8F)));
    assert_eq!(model.options.with_layer(8), None);
    assert_eq!(format!("{:?} {:?}", Shape::POINT, Shape(9)), "point Shape(9)");
    assert_eq!((names::GRID, names::PENS[0].width, names::PENS[0].inks), (16, 0.5, &["red", "blue"][..]));
}

#[test]
fn a_stale_value_stays_until_the_computed_one_changes() {
    let stale = "63 04 01  0102  0000";
    assert_eq!(computed::findings(stale), ["total at 0x0: found 99, expected 3 (Observed rule)"]);
    let mut model = computed::Model::parse(&hex(stale)).unwrap();
    model.numbers = vec![3];
    assert_eq!(model.to_bytes().unwrap(), hex("63 03 01  03  0000"));
    model.numbers = vec![4];
    assert_eq!(model.to_bytes().unwrap(), hex("04 03 01  04  0000"));
    model.rows = 2;
    assert_eq!(model.to_bytes().unwrap_err().to_string(), "grid: has 2 elements, but `rows * 2` is 4");
}

#[test]
fn the_holes_of_a_partial_record_are_kept() {
    let bytes = partial::sample(&"AA".repeat(40));
    let edited = partial::Model { known: 1, ..partial::Model::parse(&bytes).unwrap() }.to_bytes().unwrap();
    assert_eq!(edited, hex(&format!("AAAA 01 {}", "AA".repeat(37))));
}

#[test]
fn expressions_mean_the_same_on_a_view_and_on_a_model() {
    let bytes = expressions::sample("FD 05 00000040 'AB' 03  02 04 09  'hi' 00");
    let view = expressions::View::parse(&bytes).unwrap();
    let model = view.to_model();
    // With a = -3 and b = 5: 4 - 2 + 2 + 3 - 3 + 5 + 8 + 3.
    assert_eq!((view.arithmetic(), model.arithmetic()), (Ok(20), Ok(20)));
    assert_eq!((view.bits(), model.bits()), (Ok(0xF2), Ok(0xF2)));
    assert_eq!((view.scaled(), model.scaled(), view.tagged(), model.tagged()), (10.0, 10.0, true, true));
    assert_eq!((view.folds(), model.folds()), (Ok(3 + 3 + 4 + 2 + 65), Ok(77)));
    assert_eq!((view.sorted(), view.measures()), (Ok(true), Ok(12 + 3 + 12 + 15)));
    assert!(view.overflows().is_err() && model.overflows().is_err());
}
