//! A Markdown page, parsed.

use layoutc_spec::prose::{self, Block, Heading, Piece};

/// One Markdown page of a format or of the guide.
pub struct Chapter<'a> {
    /// The name of the HTML file.
    pub file: String,
    pub title: String,
    pub headings: Vec<Heading>,
    pub pieces: Vec<Piece<'a>>,
    /// The items that the page shows between its paragraphs.
    pub embedded: Vec<Block>,
}

impl<'a> Chapter<'a> {
    /// `name` is the title of a page that has no heading.
    pub fn new(file: String, name: &str, text: &str, pieces: Vec<Piece<'a>>) -> Self {
        let headings = prose::headings(text);
        let title = headings.first().map_or(name, |heading| &heading.text).to_owned();
        let blocks =
            pieces.iter().filter_map(|piece| if let Piece::Block(block) = piece { Some(*block) } else { None });
        Self { file, title, headings, embedded: blocks.collect(), pieces }
    }
}
