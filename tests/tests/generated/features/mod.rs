//! A tiny schema for each feature of the language. Each sample is written out by hand.

/// Declares the module of a schema in `cases/features`, with `sample`, which gives the bytes of a hand-written file
/// once both readers have agreed on it and on its neighbours.
macro_rules! feature {
    ($name:ident, $folder:literal) => {
        mod $name {
            layoutc_macros::include_format!($folder, serde);

            pub fn sample(text: &str) -> Vec<u8> {
                let bytes = layoutc_tests::hex(text);
                crate::readers::readers!(self, concat!("tests/", $folder)).agree_around(&bytes);
                bytes
            }

            #[allow(dead_code)]
            pub fn findings(text: &str) -> Vec<String> {
                View::parse(&sample(text)).unwrap().findings().iter().map(ToString::to_string).collect()
            }

            #[allow(dead_code)]
            pub fn refusal(text: &str) -> String {
                View::parse(&layoutc_tests::hex(text)).unwrap_err().to_string()
            }
        }
    };
}

mod checksums;
mod encodings;
mod fields;
mod links;
mod placement;
