//! The properties that several targets share.

use std::borrow::Cow;

use layoutc_spec::{Diagnostics, Format};

/// Holds the generated `$module` to its promises on `$bytes`, and to the interpreter's reading of them by the schema in
/// `schema/$name`. Gives the view if the bytes are accepted.
#[macro_export]
macro_rules! read_and_write {
    ($($module:ident)::+, $name:literal, $bytes:expr) => {{
        use std::sync::LazyLock;
        use layoutc_interpreter::Interpreter;
        use $($module)::+::View;

        static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(|| {
            Interpreter::new(layoutc_spec::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../schema/", $name)).unwrap())
        });
        let (bytes, parsed): (&[u8], _) = ($bytes, View::parse($bytes));
        let inspection = INTERPRETER.inspect(bytes);
        assert_eq!(inspection.error.as_ref(), parsed.as_ref().err());
        parsed.ok().inspect(|view| {
            assert_eq!(inspection.findings, view.findings());
            assert_eq!(View::parse_strict(bytes).is_ok(), inspection.findings.is_empty());
            $crate::show(view);
            let mut model = view.to_model();
            assert!(model.to_bytes().unwrap() == bytes, "it writes back as other bytes");
            let mut interpreted = INTERPRETER.parse(bytes).unwrap();
            assert!(INTERPRETER.write(&interpreted).unwrap() == bytes, "the interpreter writes other bytes");
            model.normalize();
            interpreted.normalize();
            assert!(INTERPRETER.write(&interpreted) == model.to_bytes(), "the writers place it differently");
            if let Ok(normal) = model.to_bytes() {
                assert!(View::parse(&normal).unwrap().to_model().to_bytes().unwrap() == normal);
            }
        })
    }};
}

/// The text before the first NUL, and the bytes after it.
pub fn split(input: &[u8]) -> (Cow<'_, str>, &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    (String::from_utf8_lossy(parts.next().unwrap_or_default()), parts.next().unwrap_or_default())
}

/// Formats a value and drops the text. The `Debug` of a view calls each of its accessors.
pub fn show(value: impl std::fmt::Debug) {
    std::hint::black_box(format!("{value:?}"));
}

/// A refused schema has errors to show. An accepted one gives Rust, and `file` is refused or writes back by it.
pub fn use_schema(loaded: Result<Format, Diagnostics>, file: &[u8]) {
    match loaded {
        Err(errors) => assert!(!errors.to_string().is_empty()),
        Ok(format) => {
            syn::parse2::<syn::File>(layoutc_rust::emit(&format)).unwrap();
            _ = layoutc_differential::BackEnds::new(format.clone(), None).read(file);
            take_census(&[format], file);
        }
    }
}

/// Counts one file. A census survives a panic, but libFuzzer's hook sees it first.
pub fn take_census(formats: &[Format], file: &[u8]) {
    let limits = layoutc_census::Limits { decoded: DECODED_LIMIT, ..Default::default() };
    layoutc_census::Census::new(formats).with_limits(limits).of_bytes(&Default::default(), &[("file", file)]);
}

/// Payloads may decode to this much. The product's own limit is above the fuzzers' cap on memory.
pub const DECODED_LIMIT: u64 = 4 << 20;

/// Lets the runtime catch the Kraken decoder's panics on corrupt streams, on which libFuzzer's hook would abort.
pub fn allow_decoder_panics() {
    layoutc_files::hide_caught_panics(layoutc_runtime::is_panic_of_decoder);
}
