//! `flver dump` and `flver apply`. An input is YAML, a NUL, and the model that it is applied to.
#![no_main]

use flver::{dump, flver2::Model};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (yaml, file) = layoutc_fuzz::split(input);
    let Ok(model) = Model::parse(file) else { return };
    let edited = dump::apply(model.clone(), &yaml);
    let file = edited.as_deref().unwrap_or(file);
    let model = Model::parse(file).unwrap();
    if let Ok(unedited) = dump::dump(&model) {
        assert!(dump::apply(model, &unedited).unwrap() == file, "applying its own dump changes a model");
    }
});
