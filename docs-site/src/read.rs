//! Reads a [`Wiki`] from disk, and checks the links that cross from one part of the site to another.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use layoutc_spec::prose::{Fault, Problem, Resource};
use layoutc_spec::{Code, Diagnostic, Diagnostics, Format, MANIFEST, MAX_ERRORS, Schema, SchemaFile};
use percent_encoding::percent_decode_str;
use walkdir::{DirEntry, WalkDir};

use crate::resolver::Resolver;
use crate::standalone;
use crate::wiki::{Image, Wiki};

/// The size of the largest page or image that is read.
const MAX_FILE_BYTES: u64 = 16 << 20;

impl Wiki {
    /// Reads the Markdown files in and below the folder `pages`, and every image that they or the formats show.
    /// `schemas` are the ones that `formats` were loaded from.
    ///
    /// Also gives the links that lead to a part of the wiki which this site lacks. The site shows them as text.
    ///
    /// # Errors
    ///
    /// A page or an image cannot be read, or a link names a page, a heading or an item that does not exist.
    pub fn read(
        pages: Option<&Path>,
        formats: &[Format],
        schemas: &[Schema],
    ) -> Result<(Self, BTreeSet<String>), Diagnostics> {
        let wiki = Self { pages: pages.map(read_pages).transpose()?.unwrap_or_default(), ..Self::default() };
        let resolver = Resolver::new(formats, &wiki);
        let mut images = wiki.images.clone();
        let mut absent = BTreeSet::new();
        let mut check = |resource: &Resource, format: Option<&Format>, dir: &Path| {
            match (resource, resolver.url(resource, format)?) {
                (Resource::Image(path), _) => {
                    images.insert((format.map(|format| format.name.clone()), path.clone()), read_image(dir, path)?);
                }
                (Resource::Format { name, .. }, None) => drop(absent.insert(format!("format:{name}"))),
                (Resource::SitePage(link), None) => drop(absent.insert(format!("site:{link}"))),
                (_, Some(_)) => {}
            }
            Ok(())
        };

        let mut errors = Vec::new();
        for format in formats {
            let Some(schema) = schemas.iter().find(|schema| schema.is_source_of(format)) else { continue };
            if let Err(found) = schema.check_resources(format, |resource| check(resource, Some(format), schema.dir())) {
                errors.extend_from_slice(&found);
            }
        }
        for (dir, page) in pages.into_iter().flat_map(|dir| wiki.pages.iter().map(move |page| (dir, page))) {
            let parsed = standalone::parse_site_page(page);
            let missing = parsed.resource_problems(|resource| check(resource, None, dir));
            let problems = parsed.problems.into_iter().chain(missing).take(MAX_ERRORS.saturating_sub(errors.len()));
            errors.extend(problems.map(|Problem { range, fault }| {
                let (message, help) = fault.explain();
                Diagnostic::new(Code::BadReference, dir.join(&page.name), &page.text, range, message, help)
            }));
        }
        Diagnostics::check(errors).map(|()| (Self { images, ..wiki }, absent))
    }
}

/// The Markdown files in and below `dir`, but for hidden ones and those of formats.
fn read_pages(dir: &Path) -> Result<Vec<SchemaFile>, Diagnostics> {
    let unreadable = |path: &Path, why: String| {
        Diagnostic::of_file(Code::Unreadable, path, why, "the pages are a folder of Markdown files in UTF-8")
    };
    let belongs = |entry: &DirEntry| {
        !entry.file_name().as_encoded_bytes().starts_with(b".") && !entry.path().join(MANIFEST).exists()
    };
    let mut pages = Vec::new();
    for entry in WalkDir::new(dir).min_depth(1).into_iter().filter_entry(belongs) {
        let path = entry.map_err(|error| unreadable(error.path().unwrap_or(dir), error.to_string()))?.into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            let text = read_within(dir, &path).and_then(|bytes| Ok(String::from_utf8(bytes)?));
            let text = text.map_err(|error| unreadable(&path, error.to_string()))?;
            let parts: Vec<_> =
                path.strip_prefix(dir).into_iter().flatten().map(|part| part.to_string_lossy()).collect();
            pages.push(SchemaFile { name: parts.join("/"), text: standalone::without_front_matter(text) });
        }
    }
    standalone::sort(&mut pages);
    Ok(pages)
}

fn read_image(dir: &Path, url: &str) -> Result<Image, Fault> {
    let name = percent_decode_str(url).decode_utf8_lossy();
    let bytes = read_within(dir, &dir.join(&*name)).map_err(|error| Fault::Malformed {
        message: format!("cannot read the image `{name}`: {error}"),
        help: format!("keep the image in or below {}, and give its path from this file", dir.display()),
    })?;
    Ok(Image::new(url, bytes))
}

/// Reads a file that will be published, so neither `..` nor a symbolic link may lead out of `dir`.
fn read_within(dir: &Path, path: &Path) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let path = path.canonicalize()?;
    match path.metadata()? {
        _ if !path.starts_with(dir.canonicalize()?) => Err("it is outside the folder".into()),
        found if !found.is_file() => Err("it is not a file".into()),
        found if found.len() > MAX_FILE_BYTES => Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20).into()),
        _ => Ok(fs::read(path)?),
    }
}
