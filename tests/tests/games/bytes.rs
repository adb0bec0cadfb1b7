//! What the second readers share.

/// The little-endian number of `size` bytes at an offset.
pub fn number(file: &[u8], at: usize, size: usize) -> usize {
    file[at..at + size].iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte))
}

pub fn word(file: &[u8], at: usize) -> usize {
    number(file, at, 4)
}

pub fn long(file: &[u8], at: usize) -> usize {
    number(file, at, 8)
}

/// The bytes of the string at an offset, up to the first unit that is zero.
pub fn string(file: &[u8], at: usize, unit: usize) -> Vec<u8> {
    let units = file[at..].chunks_exact(unit).position(|it| it.iter().all(|byte| *byte == 0)).expect("a terminator");
    file[at..at + units * unit].to_vec()
}

/// ASCII text in units of one or two bytes.
pub fn stored(text: &str, unit: usize) -> Vec<u8> {
    text.bytes().flat_map(|byte| [byte, 0].into_iter().take(unit)).collect()
}
