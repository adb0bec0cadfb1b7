//! The importer of Markdown. An input is a page, a NUL, and a file to read by the schema made from it.
#![no_main]

use layoutc_convert::{File, Note, Wiki, export};
use layoutc_fuzz::{split, use_schema};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (text, file) = split(input);
    let page = File::new("input.md", text);
    let last_line = page.text.matches(['\n', '\r']).count() + 2;
    let has_a_line = |note: &Note| (1..=last_line).contains(&note.line);
    let wiki = match Wiki::of_page(&page, &|_| true) {
        Ok(wiki) => wiki,
        Err(error) => return assert!(has_a_line(&error.0), "{error}"),
    };
    let converted = &wiki.formats[0];
    assert!(converted.notes.iter().all(has_a_line), "{:?}", converted.notes);
    assert!(wiki.images.iter().all(|image| image.name.split('/').count() == 2), "{:?}", wiki.images);
    let format = converted.load().expect("an import passes the checker");
    export::markdown(&format, None);
    export::json(&format, None);
    use_schema(Ok(format), file);
});
