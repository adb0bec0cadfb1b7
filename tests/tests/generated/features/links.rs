use layoutc_runtime::{Codec, Packed, Recoded};
use layoutc_tests::hex;

feature!(padding, "cases/features/padding");
feature!(latin1, "cases/features/latin1");
feature!(indices, "cases/features/indices");
feature!(ownership, "cases/features/ownership");
feature!(lists, "cases/features/lists");
feature!(unions, "cases/features/unions");
feature!(widths, "cases/features/widths");
feature!(pool, "cases/features/pool");
feature!(packing, "cases/features/packing");

#[test]
fn an_index_that_names_nothing_is_a_finding() {
    let bytes = indices::sample("02 02 01  010203 040506  00 01");
    assert_eq!(indices::View::parse_strict(&bytes).unwrap().border().unwrap().rgb().get(), [4, 5, 6]);
    assert_eq!(indices::findings("00 00 FF"), [""; 0]);
    assert_eq!(
        indices::findings("01 02 01  010203  00 05"),
        [
            "border_index at 0x2: found 1, but `colours` has 1 records (Observed rule)",
            "pixels[1] at 0x7: found 5, but `colours` has 1 records (Proven rule)",
        ]
    );
    assert!(indices::View::parse(&hex("00 00 00")).unwrap().border().is_none());
}

#[test]
fn owned_records_are_nested_and_their_tables_rebuilt() {
    let bytes = ownership::sample("02 04 03  02 00 01 00 01  01 01 02 02  0A 0B 0C 0D  14 15 16");
    let mut model = ownership::Model::parse(&bytes).unwrap();
    assert!(model.departures.is_empty());
    assert_eq!(
        (model.shelves[1].books[0].pages, model.shelves[1].lamps[1].watts, model.unowned_books[0].pages),
        (12, 22, 13)
    );
    model.shelves.remove(0);
    assert_eq!(model.to_bytes().unwrap(), hex("01 02 02  01 00 02 00  0C 0D  15 16"));
}

#[test]
fn editing_a_shared_record_gives_each_owner_its_own() {
    let mut model = ownership::Model::parse(&ownership::sample("02 01 01  01 00 01 00  01 00 01 00  0A  14")).unwrap();
    model.shelves[1].books[0].pages = 11;
    assert_eq!(model.to_bytes().unwrap(), hex("02 02 02  01 00 01 00  01 01 01 01  0A 0B  14 14"));
}

#[test]
fn a_dangling_reference_never_comes_to_name_a_new_record() {
    let dangling = "01 01 01  02 00 02 01 00  0A  14";
    assert_eq!(
        ownership::findings(dangling),
        [
            "shelves[0].books at 0x6: names record 1 of a table that has 1 (Proven rule)",
            "shelves[0].lamps at 0x4: names record 1 of a table that has 1 (Proven rule)",
        ]
    );
    let mut model = ownership::Model::parse(&hex(dangling)).unwrap();
    model.unowned_books.push(Default::default());
    model.unowned_lamps.push(Default::default());
    assert_eq!(model.to_bytes().unwrap(), hex("01 02 02  01 00 01 00  0A 00  14 00"));
}

#[test]
fn lists_end_by_size_by_terminator_or_with_the_file() {
    let bytes = lists::sample("06  01 'a' 00  02 'bc'  05 00  0100 0200");
    let view = lists::View::parse_strict(&bytes).unwrap();
    assert_eq!(view.words().iter().map(|word| word.letters()).collect::<Vec<_>>(), [&b"a"[..], b"bc"]);
    assert_eq!((view.steps().len(), view.tail().to_vec()), (2, vec![1, 2]));
    assert_eq!(
        lists::findings("03  01 'a' 07  00"),
        ["words[0].filler at 0x3: found [07], expected zeros (Proven rule)"]
    );
    assert_eq!(lists::refusal("00  05 05"), "steps[2] at 0x3: 1 bytes at 0x3 run past the end of the file (3 bytes)");

    let mut model = view.to_model();
    model.words[1].letters.push(b'd');
    assert_eq!(model.to_bytes().unwrap(), hex("08  01 'a' 00  03 'bcd' 00  05 00  0100 0200"));
    model.steps.pop();
    assert_eq!(
        model.to_bytes().unwrap_err().to_string(),
        "steps: must end with a record for which `it.length == 0` holds"
    );
}

#[test]
fn a_sized_union_falls_back_to_raw_bytes() {
    use unions::{HeadBare, HeadSized, Model, Pair};
    let read = |text| Model::parse(&unions::sample(text)).map(|model| (model.bare, model.sized)).unwrap();
    assert_eq!(read("01 01 02  07  0100"), (HeadBare::Byte(7), HeadSized::Short(1)));
    assert_eq!(read("02 01 04  0709  0100 0200").1, HeadSized::Long([1, 2]));
    assert_eq!(read("00 02 02  07  0109").1, HeadSized::Pair(Pair { left: 1, right: 9, ..Default::default() }));
    assert_eq!(read("00 01 03  07  010203").1, HeadSized::Other(vec![1, 2, 3]));
    assert_eq!(
        unions::refusal("03 00 00  07"),
        "bare at 0x3: none of the schema's cases applies, so the size is not known"
    );
    assert_eq!(
        Model { tag: 2, ..Default::default() }.to_bytes().unwrap_err().to_string(),
        "bare: holds the case `byte`, which the record's other values do not select"
    );
}

#[test]
fn a_field_sets_the_width_of_elements() {
    let mut model = widths::Model::parse(&widths::sample("10 02  0001 FFFF")).unwrap();
    assert_eq!(model.values, [1, 0xFFFF]);
    model.values[1] += 1;
    assert_eq!(model.to_bytes().unwrap_err().to_string(), "values[1]: 65536 does not fit in 16 bits");
    model.bits = 32;
    assert_eq!(model.to_bytes().unwrap(), widths::sample("20 02  00000001 00010000"));
    assert_eq!(
        widths::refusal("0C 01  0000"),
        "count at 0x1: found a width of 12 bits, expected a power of two from 8 to 32"
    );
}

#[test]
fn a_pool_is_one_run_that_many_lists_share() {
    let bytes = pool::sample("03  06 08 00  0901  0100 0201  0801");
    let view = pool::View::parse_strict(&bytes).unwrap();
    assert_eq!(
        view.routes().iter().map(|route| route.stops().map(|stops| stops.len())).collect::<Vec<_>>(),
        [Some(2), Some(1), None]
    );
    let mut model = view.to_model();
    assert_eq!(model.stops.iter().map(|stop| stop.id).collect::<Vec<_>>(), [9, 1, 2, 8]);
    assert_eq!(model.routes.iter().map(|route| route.stops).collect::<Vec<_>>(), [Some(1), Some(2), None]);
    model.routes.pop();
    assert_eq!(model.to_bytes().unwrap(), hex("02  05 07  0901  0100 0201  0801"));
    model.routes[0].stops = Some(4);
    assert_eq!(
        model.to_bytes().unwrap_err().to_string(),
        "routes[0].stops: the list at record 4 of the pool is past its end"
    );
}

#[test]
fn a_payload_stays_as_stored_until_its_content_changes() {
    // A zlib stream of one stored block, which no encoder here would choose.
    let bytes = packing::sample("01 0D 02  7801 01 0200 FDFF 'hi' 013B00D2");
    let mut model = packing::Model::parse(&bytes).unwrap();
    assert_eq!(*model.body.content().unwrap(), *b"hi");
    assert_eq!((model.set_body(b"hi"), model.to_bytes()), (Ok(None), Ok(bytes)));

    model.method = 2;
    assert_eq!(
        model.to_bytes().unwrap_err().to_string(),
        "body: is zlib data, but the record's other values say kraken"
    );
    assert_eq!(model.set_body(b"hello"), Ok(Some(Recoded { from: Codec::Kraken, to: Codec::Zlib })));
    let written = model.to_bytes().unwrap();
    assert_eq!((written[0], written[2]), (1, 5));
    assert_eq!(packing::Model::parse(&written).unwrap().body, Packed::new(Codec::Zlib, b"hello").unwrap());
}

#[test]
fn latin1_is_a_byte_to_a_character() {
    let mut model = latin1::Model::parse(&latin1::sample("'caf' E9 80 00")).unwrap();
    assert_eq!(model.word, "café\u{80}");
    model.word = "ÿ".into();
    assert_eq!(model.to_bytes().unwrap(), hex("FF 00"));
    model.word = "€".into();
    assert_eq!(model.to_bytes().unwrap_err().to_string(), "word: \"€\" has a character that Latin-1 lacks");
}

#[test]
fn padding_that_the_file_cuts_short_stays_so_until_anything_moves() {
    let cut = "02 'ab'  03 'cde' 00";
    assert_eq!(
        padding::findings(cut),
        ["words[1].filler at 0x7: the file ends before this padding does (Observed rule)"]
    );
    let mut model = padding::Model::parse(&hex(cut)).unwrap();
    model.words[0].letters = "xy".into();
    assert_eq!(model.to_bytes().unwrap(), hex("02 'xy'  03 'cde' 00"));
    model.words.reverse();
    assert_eq!(model.to_bytes().unwrap(), hex("03 'cde' 0000  02 'xy'"));
}
