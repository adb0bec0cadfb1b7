//! One page that holds the view with its files, style and script.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use layoutc_interpreter::Inspection;
use layoutc_spec::Format;
use serde::Serialize;

use crate::{Listed, Reading};

/// A page takes no more files once it has this many bytes, since browsers give up on much larger ones.
const PAGE_SIZE: usize = 128 << 20;

/// The page's modules, each after those that it imports. A page with no network cannot import, so they become one.
const MODULES: [&str; 8] = [
    include_str!("../assets/dom.js"),
    include_str!("../assets/owners.js"),
    include_str!("../assets/pane.js"),
    include_str!("../assets/tree.js"),
    include_str!("../assets/search.js"),
    include_str!("../assets/menu.js"),
    include_str!("../assets/view.js"),
    include_str!("../assets/page.js"),
];

/// Writes a page whose menu is `listed`, and gives the number of files that it had no room for.
///
/// `files` has each file whose bytes are known, with its position in `listed`.
///
/// # Errors
/// Those of `out`.
pub fn write_page<'a>(
    out: &mut impl Write,
    listed: &[&Listed],
    files: impl Iterator<Item = (usize, &'a Format, &'a [u8], Inspection)>,
) -> io::Result<usize> {
    let style = include_str!("../assets/view.css");
    write!(out, include_str!("../assets/page.html"), style = style, view = include_str!("../assets/view.html"))?;
    writeln!(out, r#"<script type="application/json" id="listing">{}</script>"#, embedded(&listed)?)?;
    let mut size = 0;
    let mut left_out = 0;
    for (index, format, bytes, inspection) in files {
        if size >= PAGE_SIZE {
            left_out += 1;
            continue;
        }
        let reading = embedded(&Reading::new(format, &inspection))?;
        let bytes = BASE64_STANDARD.encode(bytes);
        size += reading.len() + bytes.len();
        writeln!(out, r#"<script type="application/json" id="file{index}">{reading}</script>"#)?;
        writeln!(out, r#"<script type="text/plain">{bytes}</script>"#)?;
    }
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    writeln!(out, "<script type=\"module\">\n{}\n</script>", Vec::from_iter(lines).join("\n"))?;
    Ok(left_out)
}

/// JSON with no `<`, so that nothing in it can end the element that holds it.
fn embedded(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
