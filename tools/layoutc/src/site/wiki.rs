//! The options that make a site its owner's.

use std::path::PathBuf;

use anyhow::{Result, bail};
use layoutc_site::{Wiki, Workbench};
use layoutc_spec::Format;

use crate::schemas::Schemas;
use crate::terminal::{self, Usage};

#[derive(clap::Args)]
pub struct WikiArgs {
    /// The name of the site. A site with its own name leaves out layoutc's guide
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub title: Option<String>,
    /// A folder of Markdown pages that belong to no format
    #[arg(long, value_name = "DIR")]
    pub pages: Option<PathBuf>,
    /// Add the workbench, from the folder that `node tools/web/build.js` writes
    #[arg(long, value_name = "DIR")]
    pub workbench: Option<PathBuf>,
}

impl WikiArgs {
    /// Reads the pages and the images as they are on disk now, and checks the links between the parts of the site.
    pub fn read(&self, schemas: &Schemas, formats: &[Format]) -> Result<Wiki> {
        if let Some(dir) = self.pages.as_ref().filter(|dir| !dir.is_dir()) {
            bail!(Usage(format!("there is no folder {}", dir.display())));
        }
        let (mut wiki, absent) = Wiki::read(self.pages.as_deref(), formats, &schemas.sources()?)?;
        for link in absent {
            terminal::note(&format!("This site has no `{link}`, so links to it are shown as text"));
        }
        wiki.title.clone_from(&self.title);
        if let Some(dir) = &self.workbench {
            let refused = |error| Usage(format!("cannot take the workbench from {}: {error}", dir.display()));
            wiki.workbench = Some(Workbench::read(dir).map_err(refused)?);
        }
        Ok(wiki)
    }
}
