//! The templates and assets, which are part of the program.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use tera::{Context, Tera, Value};

use crate::html::Html;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

static TERA: LazyLock<Tera> = LazyLock::new(|| {
    let mut tera = Tera::new();
    tera.add_raw_templates(TEMPLATES.files().map(text_file)).unwrap_or_else(|error| panic!("{error}"));
    tera
});

/// The name and the content of an embedded file.
pub fn text_file(file: &'static File) -> (&'static str, &'static str) {
    file.path().to_str().zip(file.contents_utf8()).expect("embedded files are UTF-8")
}

/// Fills a template with an `object!`. No input can make that fail, only a mistake in the template.
pub fn render(template: &str, object: Value) -> Html {
    let mut context = Context::new();
    for (key, value) in object.into_map().into_iter().flatten() {
        context.insert_value(key.to_string(), value);
    }
    Html::trusted(TERA.render(template, &context).unwrap_or_else(|error| panic!("{error}")))
}

pub fn assets() -> impl Iterator<Item = (String, Vec<u8>)> {
    let files = ASSETS.files().chain(ASSETS.dirs().flat_map(Dir::files));
    files.map(|file| (format!("assets/{}", file.path().display()).replace('\\', "/"), file.contents().to_vec()))
}
