//! From the type of a number in a schema to its type in Rust.

/// Evaluates `$int` or `$float` with `$T` as a [`Scalar`](layoutc_spec::Scalar)'s type in Rust.
#[macro_export]
macro_rules! with_scalar {
    ($scalar:expr, |$T:ident| $int:expr, $float:expr) => {
        $crate::with_scalar!(@ $scalar, $T, U8 u8, $int; U16 u16, $int; U32 u32, $int; U64 u64, $int;
            I8 i8, $int; I16 i16, $int; I32 i32, $int; I64 i64, $int;
            F16 ::layoutc_runtime::F16, $float; F32 f32, $float; F64 f64, $float)
    };
    (@ $scalar:expr, $T:ident, $($name:ident $type:ty, $body:expr);*) => {
        match $scalar {
            $(::layoutc_spec::Scalar::$name => {
                #[allow(dead_code, reason = "a body may have no use for the type")]
                type $T = $type;
                $body
            })*
        }
    };
}

/// Evaluates `$body` with `$T` as the type in Rust of a scalar that is an integer.
macro_rules! with_int {
    ($scalar:expr, |$T:ident| $body:expr) => {
        $crate::with_scalar!($scalar, |$T| $body, unreachable!("the plan has an integer here"))
    };
}
pub(crate) use with_int;
