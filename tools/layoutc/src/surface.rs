//! What users of a derived crate can name. It is read from the emitted Rust, so that it cannot drift from it.

use std::collections::BTreeMap;

use layoutc_spec::{Format, Level};
use quote::ToTokens;
use syn::{Expr, Fields, ImplItem, Item, Signature, Visibility};

/// Each public item by its path, such as `MeshView::material_index()`.
pub type Surface = BTreeMap<String, Entry>;

/// One public item.
#[derive(Default, PartialEq)]
pub struct Entry {
    /// The type that it is a member of.
    pub owner: Option<String>,
    /// Its type or signature, with `_` for its level.
    pub ty: String,
    /// The level that its type carries.
    pub level: Option<Level>,
    /// The value of a constant that is not a table.
    pub value: Option<String>,
    /// It is a variant, which every `match` on its enum must name.
    pub is_variant: bool,
}

/// The public items of a format's crate.
pub fn of(format: &Format) -> syn::Result<Surface> {
    let file: syn::File = syn::parse2(layoutc_rust::emit(format))?;
    let module =
        file.items.into_iter().find_map(|item| if let Item::Mod(module) = item { module.content } else { None });
    Ok(module.iter().flat_map(|(_, items)| items).flat_map(entries).collect())
}

fn entries(item: &Item) -> Vec<(String, Entry)> {
    let member = |owner: &dyn ToTokens, (path, entry): (String, Entry)| {
        let owner = spell(owner);
        (format!("{owner}{path}"), Entry { owner: Some(owner), ..entry })
    };
    match item {
        Item::Struct(item) if is_public(&item.vis) => {
            let fields =
                item.fields.iter().enumerate().filter(|(_, field)| is_public(&field.vis)).map(|(index, field)| {
                    let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
                    member(&item.ident, (format!(".{name}"), typed(&spell(&field.ty))))
                });
            fields.chain([(item.ident.to_string(), typed("struct"))]).collect()
        }
        Item::Enum(item) if is_public(&item.vis) => {
            let variants = item.variants.iter().map(|variant| {
                let ty = if let Fields::Unnamed(fields) = &variant.fields {
                    spell(&fields.unnamed[0].ty)
                } else {
                    String::new()
                };
                member(&item.ident, (format!("::{}", variant.ident), Entry { is_variant: true, ..typed(&ty) }))
            });
            variants.chain([(item.ident.to_string(), typed(&format!("enum{}", spell(&item.generics))))]).collect()
        }
        Item::Impl(item) => {
            let syn::Type::Path(owner) = &*item.self_ty else { return Vec::new() };
            let members = item.items.iter().filter_map(|item| match item {
                ImplItem::Fn(item) if is_public(&item.vis) => Some(function(&item.sig)),
                ImplItem::Const(item) if is_public(&item.vis) => Some(constant(&item.ident, &item.ty, &item.expr)),
                _ => None,
            });
            members.map(|(path, entry)| member(&owner.path.segments[0].ident, (format!("::{path}"), entry))).collect()
        }
        Item::Fn(item) if is_public(&item.vis) => vec![function(&item.sig)],
        Item::Const(item) if is_public(&item.vis) => vec![constant(&item.ident, &item.ty, &item.expr)],
        _ => Vec::new(),
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn function(signature: &Signature) -> (String, Entry) {
    let ty = format!("fn({}) {}", spell(&signature.inputs), spell(&signature.output));
    (format!("{}()", signature.ident), typed(ty.trim_start_matches("fn(self) -> ").trim_end()))
}

fn constant(name: &syn::Ident, ty: &syn::Type, value: &Expr) -> (String, Entry) {
    let value = (!matches!(value, Expr::Reference(_))).then(|| spell(value));
    (name.to_string(), Entry { value, ..typed(&spell(ty)) })
}

fn typed(ty: &str) -> Entry {
    let marker = |level: &Level| format!(", {level:?}>");
    let level = Level::ALL.into_iter().find(|level| ty.contains("Rated<") && ty.contains(&marker(level)));
    Entry { ty: level.map_or(ty.to_owned(), |level| ty.replace(&marker(&level), ", _>")), level, ..Entry::default() }
}

/// Tokens as a person would type them.
fn spell(tokens: &(impl ToTokens + ?Sized)) -> String {
    let tidy = [
        ("rt :: ", ""),
        (" :: ", "::"),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        (" :", ":"),
        ("& ", "&"),
        ("Self (", "Self("),
    ];
    let text = tokens.to_token_stream().to_string();
    if text.starts_with('"') { text } else { tidy.iter().fold(text, |text, (from, to)| text.replace(from, to)) }
}
