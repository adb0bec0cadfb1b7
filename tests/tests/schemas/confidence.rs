//! A level is written once, and shows in the type and on the site.

use layoutc_census::Report;

#[test]
fn asking_for_more_than_the_schema_says_does_not_compile() {
    trybuild::TestCases::new().compile_fail("cases/confidence.rs");
}

#[test]
fn changing_a_level_changes_the_generated_type_and_the_site() {
    let outputs = |level: &str| {
        let field = format!("{{ offset: 0, size: 4, type: u32, field: depth, confidence: {level} }}");
        let yaml = format!("{{ layoutc: 1, name: gauge, root: head, records: {{ head: {{ fields: [{field}] }} }} }}");
        let format = layoutc_spec::load_str(&yaml).unwrap();
        let rust = layoutc_rust::render(&format).unwrap();
        let site = layoutc_site::generate(&[format], &Report::default(), &[]);
        let (_, page) = site.into_iter().find(|(path, _)| path.ends_with("/record-head.html")).unwrap();
        let page = String::from_utf8(page).unwrap();
        let row = page.split("<tr").find(|row| row.contains(" id=\"field:head.depth\"")).unwrap();
        (rust, row.split("</tr>").next().unwrap().to_owned())
    };
    for (level, other) in [("Proven", "Observed"), ("Observed", "Proven")] {
        let (rust, row) = outputs(level);
        assert!(rust.contains(&format!("pub fn depth(self) -> rt::Rated<u32, rt::{level}>")));
        assert!(row.contains(level) && !row.contains(other), "{row}");
    }
}
