//! The hex view, as a page of its own.

use std::io::{self, Write};

use layoutc_hex_view::{Found, write_page};
use layoutc_interpreter::counted;

use super::Inspected;
use crate::terminal;

pub fn write(out: &mut impl Write, found: &[Found], files: &mut Inspected) -> io::Result<()> {
    let listed = Vec::from_iter(found.iter().map(|file| &file.listed));
    let files = files.map(|(file, inspection)| (file.position, file.format, file.bytes, inspection));
    let left_out = write_page(out, &listed, files)?;
    if left_out > 0 {
        let files = counted(left_out as u64, "file");
        terminal::note(&format!("The page had no room for {files}, which it only lists; --member picks them"));
    }
    Ok(())
}
