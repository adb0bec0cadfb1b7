//! A crate can carry its own pages.

static SITE: &[(&str, &[u8])] = layoutc_macros::include_site!(bundled = "dcx");

#[test]
fn the_macro_gives_the_site_of_the_generator() {
    let format = layoutc_spec::load(format!("{}/dcx", layoutc_schemas::DIR)).unwrap();
    let expected = layoutc_site::generate(&[format], &Default::default(), &[]);
    assert!(SITE.iter().any(|(path, _)| *path == "formats/dcx/index.html"));
    assert!(SITE.iter().copied().eq(expected.iter().map(|(path, content)| (&**path, &**content))));
}
