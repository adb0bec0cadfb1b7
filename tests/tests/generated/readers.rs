//! Pairs generated code with the interpreter, so that a test can hold them to the same results.

/// The back ends of the generated `$module`, whose schema is in `$folder` of the checkout.
macro_rules! readers {
    ($($module:ident)::+, $folder:expr) => {
        layoutc_differential::BackEnds::new(
            layoutc_spec::load(layoutc_tests::workspace().join($folder)).unwrap(),
            Some(layoutc_differential::generated!($($module)::+)),
        )
    };
}

pub(crate) use readers;
