use layoutc_tests::hex;

feature!(trailers, "cases/features/trailers");
feature!(checksums, "cases/features/checksums");
feature!(coverage, "cases/features/coverage");

#[test]
fn fields_follow_inline_links() {
    let bytes = trailers::sample("02  01 'k' 01 0700 01 'v' 00  00 00 02 'vw'  01 'n' 00  EE");
    let view = trailers::View::parse_strict(&bytes).unwrap();
    assert_eq!(view.pairs().iter().map(|pair| pair.value_length().proven()).collect::<Vec<_>>(), [1, 2]);
    let mut model = view.to_model();
    assert_eq!((model.pairs[0].weight, &*model.note), (7, "n"));
    (model.pairs[0].key, model.pairs[1].value) = (b"key".into(), "xyz".into());
    (model.has_note, model.note) = (false, "".into());
    assert_eq!(
        model.to_bytes().unwrap(),
        trailers::sample("02  03 'key' 01 0700 01 'v' 00  00 00 03 'xyz' 00  00  EE")
    );
}

#[test]
fn a_field_behind_a_link_has_its_own_place_in_messages() {
    assert_eq!(trailers::findings("00 01 'n' 00 07"), ["end_mark at 0x4: found 7, expected 238 (Proven rule)"]);
    assert_eq!(trailers::refusal("00 00"), "end_mark at 0x2: 1 bytes at 0x2 run past the end of the file (2 bytes)");
}

// The CRC-32 of `a` is 0xE8B7BE43, and that of `b` 0x71BEEFF9.

#[test]
fn a_checksum_may_cover_later_ones_and_itself() {
    let mut model = checksums::Model::default();
    model.blocks.push(checksums::Block { body: b"a".into(), ..Default::default() });
    // 0x0101 + 0x4361 + 0xB7BE + 0x00E8
    assert_eq!(model.to_bytes().unwrap(), checksums::sample("08FD 01  01 'a' 43BEB7E8"));
}

#[test]
fn a_stale_checksum_stays_until_what_it_covers_changes() {
    let stale = "6244 01  01 'a' 00000000";
    assert_eq!(
        checksums::findings(stale),
        [
            "total at 0x0: found 17506, expected 354 (Observed rule)",
            "blocks[0].crc at 0x5: found 0, expected 0xE8B7BE43 (Proven rule)"
        ]
    );
    let mut model = checksums::Model::parse(&hex(stale)).unwrap();
    model.blocks.push(checksums::Block::default());
    assert_eq!(model.to_bytes().unwrap(), hex("6244 01  01 'a' 00000000  00 00000000"));
    model.blocks[0].body = b"b".into();
    assert_eq!(model.to_bytes().unwrap(), hex("C3B9 01  01 'b' F9EFBE71  00 00000000"));
}

fn covering(ranges: impl IntoIterator<Item = (u32, u32)>) -> coverage::Model {
    let sums = ranges.into_iter().map(|(from, to)| coverage::Sum { from, to, ..Default::default() });
    coverage::Model { sums: sums.collect(), ..Default::default() }
}

#[test]
fn checksums_that_cover_each_other_are_kept_but_cannot_be_made() {
    assert_eq!(coverage::findings("00000000 12000000 01  00000000 12000000 02").len(), 2);
    let error = covering([(0, 18); 2]).to_bytes().unwrap_err().to_string();
    assert!(error.ends_with("` and other checksums cover each other in a circle, or more than 8 deep"), "{error}");
    let chain = |depth: u32| covering((1..depth).map(|next| (9 * next, 9 * next + 9)).chain([(0, 1)])).to_bytes();
    assert!(coverage::View::parse_strict(&chain(8).unwrap()).is_ok() && chain(9).is_err());
}

#[test]
fn a_range_outside_the_file_is_a_finding_and_is_not_written_anew() {
    let outside = "sums[0].value at 0x8: its checksum covers 0x0 to 0xA, not in the file (Proven rule)";
    assert_eq!(coverage::findings("00000000 0A000000 07"), [outside]);
    assert!(covering([(0, 10)]).to_bytes().unwrap_err().to_string().starts_with("sums[0].value: its checksum covers"));
}

#[test]
fn checksums_cannot_take_quadratic_time() {
    let count = 10_000u32;
    let bytes = [&[0; 4][..], &(9 * count).to_le_bytes(), &[0]].concat().repeat(count as usize);
    let error = coverage::View::parse(&bytes).unwrap_err();
    assert_eq!(error.kind(), coverage::ErrorKind::Limit);
    let format = layoutc_spec::load(layoutc_tests::workspace().join("tests/cases/features/coverage")).unwrap();
    assert_eq!(layoutc_interpreter::Interpreter::new(format.clone()).inspect(&bytes).error, Some(error));
}
