//! Files as text.

/// Bytes from hexadecimal pairs and `'quoted'` ASCII, with spaces anywhere between them. `0102*3` is `010201020102`.
pub fn hex(text: &str) -> Vec<u8> {
    let word = |word: &str| {
        let (digits, times) = word.split_once('*').unwrap_or((word, "1"));
        let pairs = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap());
        Vec::from_iter(pairs).repeat(times.parse().unwrap())
    };
    let part = |(index, part): (usize, &str)| -> Vec<u8> {
        if index % 2 == 1 { part.into() } else { part.split_whitespace().flat_map(word).collect() }
    };
    text.split('\'').enumerate().flat_map(part).collect()
}

/// The first bytes of a file, as [`hex`] reads them.
pub fn show(bytes: &[u8]) -> String {
    let pairs = Vec::from_iter(bytes.iter().take(200).map(|byte| format!("{byte:02X}")));
    format!("{} ({} bytes)", pairs.join(" "), bytes.len())
}
