//! What the owner of a site adds to the schemas: a title, pages that belong to no format, and images.

use std::collections::HashMap;

use layoutc_census::Digest;
use layoutc_spec::SchemaFile;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use crate::workbench::Workbench;

/// A site's own title, pages and images. The default is layoutc's own site, with the guide.
#[derive(Clone, Debug, Default)]
pub struct Wiki {
    /// The name of the site. A site that has one leaves out layoutc's guide.
    pub title: Option<String>,
    /// The workbench, if the site is to have one.
    pub workbench: Option<Workbench>,
    /// The Markdown pages that belong to no format, in reading order.
    pub(crate) pages: Vec<SchemaFile>,
    /// Each image, by the format whose prose shows it, if any, and by its path as that prose gives it.
    pub(crate) images: HashMap<(Option<String>, String), Image>,
}

/// A picture, in the form in which it is published.
#[derive(Clone, Debug)]
pub(crate) enum Image {
    /// A file of the site. Its name is the hash of its content, so copies of a picture are stored once.
    File { path: String, bytes: Vec<u8> },
    /// A `data:` URL. An SVG file can hold scripts, which would run as the site if the file had a URL there.
    Inline(String),
}

impl Image {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "svg" => Self::Inline(format!("data:image/svg+xml,{}", percent_encode(&bytes, NON_ALPHANUMERIC))),
            extension => Self::File { path: format!("images/{}.{extension}", Digest::of(&bytes)), bytes },
        }
    }
}

impl Wiki {
    /// The image files of the site, by their paths.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.images.values().filter_map(|image| match image {
            Image::File { path, bytes } => Some((path.clone(), bytes.clone())),
            Image::Inline(_) => None,
        })
    }
}
