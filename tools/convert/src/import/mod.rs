//! Makes schemas from Markdown pages: their tables of offsets, and the `layout` blocks and badges of the engine wiki.
//!
//! A page is cut into prose, tables and questions (`page`). Each table is laid out as a record (`record`), and the prose
//! gets our directives and links (`prose`). `schema` puts them together and has the checker judge the result.

mod badge;
mod block;
mod credits;
mod front_matter;
mod names;
mod page;
mod pipe_table;
mod prose;
mod quantity;
mod record;
mod schema;
mod site;
mod storage;
mod table;
mod types;
mod value;

use crate::{Converted, Error, File};
use page::Page;
use site::Site;

/// What a folder of pages becomes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wiki {
    /// A schema for each page with a table of fields. Pages whose front matter gives the same `format` share one.
    pub formats: Vec<Converted>,
    /// The other pages, for `layoutc build --pages`.
    pub pages: Converted,
}

/// The schema of one page. It passes the checker.
///
/// # Errors
/// The page has no table of fields, or its front matter or a `layout` block is malformed.
pub fn import_page(file: &File) -> Result<Converted, Error> {
    let help = "this page has no `layout` block, and no table with columns for the offset and the size or type";
    import_pages(std::slice::from_ref(file))?.formats.pop().ok_or_else(|| Error::new(&file.name, 1, help))
}

/// The schemas of some pages, with the links between them. Each passes the checker.
///
/// # Errors
/// The front matter or a `layout` block of a page is malformed.
pub fn import_pages(files: &[File]) -> Result<Wiki, Error> {
    let pages = files.iter().map(Page::parse).collect::<Result<Vec<_>, _>>()?;
    let site = Site::new(&pages);
    let mut wiki = Wiki::default();
    for (name, members) in &site.formats {
        wiki.formats.push(schema::import(&site, name, members)?);
    }
    for index in site.loose_pages() {
        let mut writer = prose::Writer::new(&site, index, None);
        let text = writer.loose_page();
        wiki.pages.files.push(File::new(&site.places[index].file, text));
        wiki.pages.notes.extend(pages[index].notes.iter().cloned().chain(writer.notes));
    }
    Ok(wiki)
}
