use layoutc_runtime::{
    Level,
    lanes::{self, Slot, Values},
};
use layoutc_spec::Code;

feature!(log, "cases/features/encodings");

use log::{Quantity, Storage};

#[test]
fn rows_decode_and_encode_as_the_file_says() {
    for (text, level) in [("00 00 FFFF 7F FF 82", -0.1f32), ("01 01 0102 7F FF 82", 2.58)] {
        let bytes = log::sample(text);
        let (view, model) = (log::View::parse(&bytes).unwrap(), log::Model::parse(&bytes).unwrap());
        let keys = [(0, Quantity::LEVEL, Storage::SHORT), (2, Quantity::CURRENT, Storage::TRIPLE)];
        let slots = keys.map(|(offset, a, b)| Slot { offset, coder: view.reading_encoding(a, b).unwrap() });
        let arrays = lanes::decode(view.readings(), 5, &slots);
        assert_eq!(arrays, [Values::from(vec![[level]]), Values::from(vec![[1f32, -0.5, -1.0]])]);

        let slots = keys.map(|(offset, a, b)| Slot { offset, coder: model.reading_encoding(a, b).unwrap() });
        let mut again = [0; 5];
        lanes::encode(&mut again, 5, &slots, &[&arrays[0], &arrays[1]]).unwrap();
        assert_eq!(again, view.readings());
        assert_eq!(slots.map(|slot| slot.coder.level()), [Level::Inferred, Level::Observed]);
        assert!(view.reading_encoding(Quantity::WIND, Storage::HALF).is_none());
        assert!(view.reading_encoding(Quantity::WIND, Storage::SHORT).unwrap().is_integer());
    }
}

#[test]
fn the_checker_refuses_rows_that_could_not_work() {
    let schema = include_str!("../../../cases/features/encodings/format.yaml");
    for (from, to, code) in [
        ("keys: [quantity, storage]", "keys: [quantity, storag]", Code::UnknownName),
        ("[level, Half]", "[level, Halve]", Code::UnknownName),
        ("[level, Half]", "[level]", Code::BadValue),
        ("[level, Half]", "[level, Short]", Code::Overlap),
        ("stored: f16", "stored: f32", Code::SizeMismatch),
        ("stored: f16", "stored: \"u8[5]\"", Code::BadValue),
        ("stored: f16", "stored: f16, bias: 1", Code::MisplacedKey),
        ("stored: f16", "stored: i16, integers: true", Code::MisplacedKey),
        ("scale: 0.5", "scale: 0.5, divisor: 2", Code::MisplacedKey),
        ("scale: 0.5", "scale: 0", Code::BadValue),
        ("bias: 128", "bias: 256", Code::BadValue),
        ("w: i8", "w: i16", Code::SizeMismatch),
        ("order: [2, 0, 1]", "order: [2, 0, 0]", Code::BadValue),
        ("divisor: steps", "divisor: step", Code::UnknownName),
        ("if fine then 100 else 10", "fine", Code::TypeMismatch),
        ("if fine then 100 else 10", "file_size()", Code::NotAtHand),
        ("if fine then 100 else 10", "100 / len(readings)", Code::MayFail),
        (
            "field: fine,",
            "field: fine, confidence: proven }\n      - { offset: 2, size: 1, type: u8, field: reading encoding,",
            Code::RustName,
        ),
    ] {
        let errors = layoutc_spec::load_str(&schema.replace(from, to)).expect_err(to);
        assert!(errors.iter().all(|error| error.code == code), "{to}: {errors}");
    }
}
