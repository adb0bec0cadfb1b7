use layoutc_tests::hex;

feature!(bulk, "cases/features/bulk");
feature!(offsets, "cases/features/offsets");
feature!(placement, "cases/features/placement");

#[test]
fn offsets_count_from_the_file_a_record_or_a_section() {
    let bytes = offsets::sample("1300000000000000 15 04 02  04 00  04 02  'a' 00 'b' 00 't' 00  0100 0200");
    let mut model = offsets::View::parse_strict(&bytes).unwrap().to_model();
    assert_eq!((model.title.as_deref(), &*model.entries[1].name, model.entries[1].value), (Some("t"), "b", 2));
    (model.title, model.entries[0].name) = (None, "aa".into());
    assert_eq!(model.to_bytes().unwrap(), hex("0000000000000000 14 04 02  04 00  05 02  'aa' 00 'b' 00  0100 0200"));
    model.entries[0].name = "a".repeat(200).into();
    assert_eq!(
        model.to_bytes().unwrap_err().to_string(),
        "entries[1].name_offset: 203 does not fit in a field of type i8"
    );
}

#[test]
fn a_shared_target_is_held_once_and_parts_when_edited() {
    let bytes = offsets::sample("0000000000000000 11 02 02  04 00  02 00  'a' 00  0100");
    let mut model = offsets::Model::parse(&bytes).unwrap();
    assert_eq!(model.entries[0].name.as_ptr(), model.entries[1].name.as_ptr());
    model.entries[1].name = "b".into();
    assert_eq!(model.to_bytes().unwrap(), hex("0000000000000000 13 04 02  04 00  04 02  'a' 00 'b' 00  0100 0100"));
}

#[test]
fn sections_are_aligned_and_their_order_has_variants() {
    let mut model = placement::Model { left: 1, right: 2, ..Default::default() };
    assert_eq!(model.to_bytes().unwrap(), placement::sample("00 08 0C 08 00 0E 0000  01 00 0000 02 00 0000"));
    (model.swapped, model.spares) = (true, vec![3]);
    assert_eq!(model.to_bytes().unwrap(), placement::sample("01 09 08 0B 01 0C 0000  02 01 00 03 00000000"));
}

#[test]
fn an_optional_tail_is_neither_a_finding_nor_a_departure() {
    let bytes = placement::sample(&format!("00 08 0C 08 00 0E 0000  01 00 0000 02 00 0000 {}", "00".repeat(16)));
    let mut model = placement::View::parse_strict(&bytes).unwrap().to_model();
    model.normalize();
    assert_eq!(model.to_bytes().unwrap(), bytes);
}

#[test]
fn departures_last_until_a_size_changes_and_stray_bytes_longer() {
    let odd = "00 06 07 00 00 08  01 02  EE";
    assert_eq!(
        placement::findings(odd),
        [
            "left at 0x6: found a part of the section `body` here, expected it at 0x8 (Observed rule)",
            "at 0x8: nothing points to these 1 bytes, which are not all zero (Observed rule)",
        ]
    );
    let mut model = placement::Model::parse(&hex(odd)).unwrap();
    model.left = 9;
    assert_eq!(model.to_bytes().unwrap(), hex("00 06 07 00 00 08  09 02  EE"));
    model.spares.push(3);
    assert_eq!(model.to_bytes().unwrap(), hex("00 08 0C 0D 01 0E 0000  09 00 0000 02 03  EE 00"));
    model.normalize();
    assert_eq!(model.to_bytes().unwrap(), hex("00 08 0C 0D 01 0E 0000  09 00 0000 02 03  00 00"));
}

#[test]
fn a_large_file_is_written_in_any_order() {
    bulk::sample("1C000000 01000000 14000000 18000000 19000000  01 000000 02 0403 00");
    for length in [8_170, 8_177, 20_001usize] {
        let model = bulk::Model { early: vec![1; length], late: vec![2; length], last: 0x0304, ..Default::default() };
        let late = (20 + length).next_multiple_of(4);
        let total = (late + length + 3).next_multiple_of(4);
        let mut expected = [total, length, 20, late, late + length].map(|field| (field as u32).to_le_bytes()).concat();
        expected.extend(&model.early);
        expected.resize(late, 0);
        expected.extend(model.late.iter().chain(&[4, 3]));
        expected.resize(total, 0);
        assert!(model.to_bytes().unwrap() == expected, "{length}");
    }
}
