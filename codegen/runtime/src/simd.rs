//! Vector instructions, chosen at run time.

/// Runs a loop with the widest vector instructions that it is compiled for and that the processor has. Mark the
/// closure `#[inline(always)]`, or it is compiled only once, for the oldest processor.
///
/// Results are the same on each, as Rust never fuses or reorders floating-point operations.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn vectorised<T, F: FnOnce() -> T>(run: F) -> T {
    run()
}
