//! Makes schemas from Markdown pages: their tables of offsets, and the `layout` blocks and badges of the engine wiki.
//!
//! A page is cut into prose, tables and questions (`page`). Each table is laid out as a record (`record`), and the prose
//! gets our directives and links (`prose`). `schema` puts them together and has the checker judge the result.

mod badge;
mod block;
mod condition;
mod credits;
mod front_matter;
mod idioms;
mod names;
mod order;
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
    /// The pictures that the caller must copy.
    pub images: Vec<Image>,
}

/// A picture that an imported page shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Its path now, which starts as the name of its page does.
    pub source: String,
    /// The format in whose folder it goes. With none it goes among the other pages.
    pub format: Option<String>,
    /// Its path in that folder.
    pub name: String,
}

/// The schema of one page, without its pictures. It passes the checker.
///
/// # Errors
/// Those of [`Wiki::of_page`].
pub fn import_page(file: &File) -> Result<Converted, Error> {
    Ok(Wiki::of_page(file, &|_| false)?.formats.remove(0))
}

/// The schemas of some pages, without their pictures.
///
/// # Errors
/// Those of [`Wiki::of_pages`].
pub fn import_pages(files: &[File]) -> Result<Wiki, Error> {
    Wiki::of_pages(files, &|_| false)
}

impl Wiki {
    /// Imports one page as one format. `has_image` is as for [`Self::of_pages`].
    ///
    /// # Errors
    /// The page has no table of fields, or its front matter or a `layout` block is malformed.
    pub fn of_page(file: &File, has_image: &dyn Fn(&str) -> bool) -> Result<Self, Error> {
        let wiki = Self::of_pages(std::slice::from_ref(file), has_image)?;
        let help =
            "this page has no `layout` block, and no Markdown table with columns for the offset and the size or type";
        if wiki.formats.is_empty() { Err(Error::new(&file.name, 1, help)) } else { Ok(wiki) }
    }

    /// Imports some pages, with the links between them. Each format passes the checker. `has_image` says whether the
    /// caller can copy the picture at a path. Of any other picture only the words are kept.
    ///
    /// # Errors
    /// The front matter or a `layout` block of a page is malformed.
    pub fn of_pages(files: &[File], has_image: &dyn Fn(&str) -> bool) -> Result<Self, Error> {
        let pages = files.iter().map(Page::parse).collect::<Result<Vec<_>, _>>()?;
        let site = Site::new(&pages, has_image);
        let mut wiki = Self::default();
        for (name, members) in &site.formats {
            wiki.formats.push(schema::import(&site, name, members)?);
        }
        for index in site.loose_pages() {
            let mut writer = prose::Writer::new(&site, index, None);
            let text = writer.loose_page();
            wiki.pages.files.push(File::new(&site.places[index].file, text));
            wiki.pages.notes.extend(pages[index].notes.iter().cloned().chain(writer.notes));
        }
        Ok(Self { images: site.into_images(), ..wiki })
    }
}
