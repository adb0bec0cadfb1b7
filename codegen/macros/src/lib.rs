//! The macro that turns a layoutc schema into a validating reader, an owned model and a writer.

use std::path::{Path, PathBuf};

use layoutc_spec::{Format, Schema};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    LitStr, Token,
    parse::{Parse, ParseStream},
};

/// Generates the types of the format in a schema folder. The crate must also depend on `layoutc-runtime`.
///
/// `include_format!("schema/my-format")` takes a path from the crate's manifest, and
/// `include_format!(bundled = "name")` one of the schemas that come with layoutc. An edit to any file of
/// the schema rebuilds the crate, and a mistake in one is shown with its file, line and column.
///
/// With `, serde` after either, the owned types are serializable under the crate's own `serde` feature.
#[proc_macro]
pub fn include_format(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let arguments = |input: ParseStream<'_>| {
        let folder: Folder = input.parse()?;
        Ok((folder, input.parse::<Option<Token![,]>>()?.is_some() && input.parse::<keyword::serde>().map(|_| true)?))
    };
    let (folder, serde) = syn::parse_macro_input!(input with arguments);
    folder.expand(if serde { layoutc_rust::emit_with_serde } else { layoutc_rust::emit }).into()
}

/// Gives the documentation site of a schema, as a `&[(&str, &[u8])]` of paths and contents in the order of the paths.
///
/// It names the schema as [`include_format!`] does. No files are at hand, so the pages have no measurements.
#[cfg(feature = "site")]
#[proc_macro]
pub fn include_site(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let items = syn::parse_macro_input!(input as Folder).expand(|format| {
        let site = layoutc_site::generate(std::slice::from_ref(format), &Default::default(), &[]);
        let (paths, contents) = (site.keys(), site.values().map(|content| proc_macro2::Literal::byte_string(content)));
        quote! { const SITE: &[(&str, &[u8])] = &[#((#paths, #contents)),*]; }
    });
    quote! {{ #items SITE }}.into()
}

/// The argument of a macro: where a schema is.
struct Folder {
    base: PathBuf,
    path: LitStr,
}

mod keyword {
    syn::custom_keyword!(bundled);
    syn::custom_keyword!(serde);
}

impl Parse for Folder {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let base = if input.parse::<Option<keyword::bundled>>()?.is_some() {
            input.parse::<Token![=]>()?;
            layoutc_schemas::DIR.into()
        } else {
            std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
        };
        Ok(Self { base, path: input.parse()? })
    }
}

impl Folder {
    fn expand(&self, emit: impl FnOnce(&Format) -> TokenStream) -> TokenStream {
        let dir = self.base.join(self.path.value());
        let built_in = |name: &str| Schema::read(Path::new(layoutc_schemas::DIR).join(name)).ok();
        let schema = Schema::read(&dir).map(|schema| schema.importing(built_in));
        match schema.and_then(|schema| Ok((schema.load()?, schema))) {
            Ok((format, schema)) => [emit(&format), rebuild_on_change(&schema, &format)].into_iter().collect(),
            Err(diagnostics) => {
                let message = format!("this schema has errors\n\n{diagnostics}");
                syn::Error::new(self.path.span(), message).to_compile_error()
            }
        }
    }
}

/// Cargo watches the files that a crate includes, and no others.
fn rebuild_on_change(schema: &Schema, format: &Format) -> TokenStream {
    let paths = format.files.iter().chain(&format.pages).map(|file| schema.path(&file.name).display().to_string());
    quote! { #(const _: &[u8] = ::core::include_bytes!(#paths);)* }
}
