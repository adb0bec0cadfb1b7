//! Each feature of the language, in both back ends. An input is the name of a feature case, a NUL, the seed of an edit,
//! a NUL, and a file.
#![no_main]

use std::collections::HashMap;
use std::sync::LazyLock;

use layoutc_differential::{BackEnds, Generated, edit, feature_cases, feature_folder, generated};
use layoutc_fuzz::split;

/// Generates the code of these cases. The others have only the interpreter.
macro_rules! compile {
    ($($module:ident: $folder:literal,)*) => {
        $(mod $module {
            layoutc_macros::include_format!($folder, serde);
        })*

        fn compiled(name: &str) -> Option<Generated> {
            let all = [$((stringify!($module), generated!($module))),*];
            all.into_iter().find(|(module, _)| *module == name.replace('-', "_")).map(|(_, code)| code)
        }
    };
}

compile! {
    bit_fields: "../cases/features/bit-fields",
    chunks: "../cases/features/chunks",
    codecs: "../cases/features/codecs",
    computed_links: "../cases/features/computed-links",
    context: "../cases/features/context",
    empty_records: "../cases/features/empty-records",
    extents: "../cases/features/extents",
    footer: "../cases/features/footer",
    nesting: "../cases/features/nesting",
    positions: "../cases/features/positions",
    running: "../cases/features/running",
    sections: "../cases/features/sections",
    stored_text: "../cases/features/stored-text",
    strings: "../cases/features/strings",
    tails: "../cases/features/tails",
    tree: "../cases/features/tree",
    undescribed: "../cases/features/undescribed",
    varints: "../cases/features/varints",
}

static CASES: LazyLock<HashMap<String, BackEnds>> = LazyLock::new(|| {
    let back_ends = |name: &str| BackEnds::new(layoutc_spec::load(feature_folder(name)).unwrap(), compiled(name));
    feature_cases().into_iter().map(|(name, _)| (name.clone(), back_ends(&name))).collect()
});

libfuzzer_sys::fuzz_target!(init: layoutc_fuzz::allow_decoder_panics(), |input: &[u8]| {
    let (name, rest) = split(input);
    let (seed, file) = split(rest);
    let Some(back_ends) = CASES.get(&*name) else { return };
    if let Ok((mut model, _)) = back_ends.read(file) {
        let seed = seed.bytes().fold(0, |seed, byte| seed << 8 | u64::from(byte));
        edit(&back_ends.interpreter, &mut model, seed);
        _ = back_ends.write(&model);
    }
});
