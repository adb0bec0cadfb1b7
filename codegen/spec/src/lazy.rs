//! A format that is loaded only when a file of it is met.

use std::sync::{Arc, OnceLock};

use crate::Format;

/// What a program knows about a format before it loads it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Signature {
    /// The [`Format::name`].
    pub name: String,
    /// The offset and the bytes of the [`Format::magic`].
    pub magic: Option<(usize, Vec<u8>)>,
    /// The [`Format::file_names`].
    pub file_names: Vec<String>,
    /// Whether its files hold other files.
    pub is_container: bool,
    /// The formats that its links name under `holds`.
    pub held_formats: Vec<String>,
    /// The ids of its games.
    pub games: Vec<String>,
}

impl Signature {
    /// That of a loaded format.
    pub fn of(format: &Format) -> Self {
        let own = format.links().map(|(_, link)| (link.holds_file, &link.held_format));
        let companion_links = format.records.iter().flat_map(|record| &record.companion_links);
        let holders = Vec::from_iter(own.chain(companion_links.map(|link| (link.holds_file, &link.held_format))));
        Self {
            name: format.name.clone(),
            magic: format.magic().map(|(offset, bytes)| (offset as usize, bytes.into())),
            file_names: format.file_names.clone(),
            is_container: holders.iter().any(|(holds_file, _)| *holds_file),
            held_formats: holders.into_iter().filter_map(|(_, name)| name.clone()).collect(),
            games: format.games.keys().cloned().collect(),
        }
    }

    /// Whether a file that starts with these bytes has its magic.
    pub fn has_magic(&self, bytes: &[u8]) -> bool {
        self.magic.as_ref().is_some_and(|(offset, magic)| bytes.get(*offset..).is_some_and(|it| it.starts_with(magic)))
    }

    /// Whether the format has neither a magic nor file names, so that nothing tells its files from others.
    pub fn is_bare(&self) -> bool {
        self.magic.is_none() && self.file_names.is_empty()
    }
}

/// A format with its [`Signature`]. Clones share the loaded format.
#[derive(Clone)]
pub struct LazyFormat(Arc<(Signature, Source)>);

enum Source {
    Loaded(Format),
    Deferred(Box<dyn Fn() -> Format + Send + Sync>, OnceLock<Format>),
}

impl LazyFormat {
    /// The format that `load` gives. Other threads wait for it, so it must not hand work to a pool of theirs.
    pub fn new(signature: Signature, load: impl Fn() -> Format + Send + Sync + 'static) -> Self {
        Self(Arc::new((signature, Source::Deferred(Box::new(load), OnceLock::new()))))
    }

    /// What is known without loading it.
    pub fn signature(&self) -> &Signature {
        &self.0.0
    }

    /// The [`Format::name`].
    pub fn name(&self) -> &str {
        &self.signature().name
    }

    /// The format, which the first call loads.
    pub fn get(&self) -> &Format {
        match &self.0.1 {
            Source::Loaded(format) => format,
            Source::Deferred(load, loaded) => loaded.get_or_init(load),
        }
    }

    /// Whether both are clones of one value, which tells that they are equal without loading either.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A copy of the format for the caller to keep.
    pub fn to_format(&self) -> Format {
        match &self.0.1 {
            Source::Loaded(format) => format.clone(),
            Source::Deferred(load, _) => load(),
        }
    }
}

impl From<Format> for LazyFormat {
    fn from(format: Format) -> Self {
        Self(Arc::new((Signature::of(&format), Source::Loaded(format))))
    }
}
