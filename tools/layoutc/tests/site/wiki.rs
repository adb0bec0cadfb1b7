use layoutc_census::Digest;

use crate::pages::{assert_links_lead_somewhere, words};
use crate::{Project, TOY};

/// Two formats that link to each other, and a folder of pages.
fn wiki() -> Project {
    let project = Project::toy();
    let other = TOY.replace("name: toy", "name: other").replace("TOY1", "TOY2");
    project
        .write("schema/other/format.yaml", other.replace("How wide.", "'As [there](format:toy/field:header.width).'"));
    let intro = "# Intro\n\n[Toy](format:toy), [terms](site:more/terms.md#lane).\n\n\
                 [![A <b> map](art/the%20map.PNG)](format:toy/intro.md#intro) ![Far](https://example.com/far.png)";
    project.write("schema/other/intro.md", intro);
    project.write("schema/other/art/the map.PNG", "pixels");
    project.write("wiki/README.md", "\u{FEFF}# Welcome\r\n\r\nSee [z](z.md), then [terms](more/terms.md#lane).");
    project.write("wiki/z.md", "# Last by name\n\n<x-ray>");
    project.write(
        "wiki/more/terms.md",
        "# Terms\n\n## Lane\n\nA [sliver](format:toy/record:header) ![x](../x.svg) [up](#terms)",
    );
    project.write("wiki/x.svg", "<svg onload=\"alert(1)\"/>");
    project
}

#[test]
fn links_cross_between_formats_and_pages_and_images_are_published() {
    let project = wiki();
    project.run("build --pages wiki", 0);
    assert_links_lead_somewhere(&project);
    let image = format!("images/{}.png", Digest::of(b"pixels"));
    assert_eq!(project.read(&format!("out/{image}")), "pixels");
    let figure = format!(r#"page-intro.html#intro"><img src="../../{image}" alt="A &lt;b&gt; map" /></a>"#);
    for (page, expected) in [
        ("formats/other/record-header.html", r#"href="../../formats/toy/record-header.html#field:header.width">there"#),
        ("formats/other/page-intro.html", r#"href="../../formats/toy/index.html">Toy</a>,"#),
        ("formats/other/page-intro.html", r#"href="../../pages/page-more~2Fterms.html#lane">terms"#),
        ("formats/other/page-intro.html", &figure),
        ("formats/other/page-intro.html", r#"<a href="https://example.com/far.png">Far</a>"#),
        ("pages/page-more~2Fterms.html", r#"href="../formats/toy/record-header.html">sliver"#),
        ("pages/page-more~2Fterms.html", r#"<img src="data:image/svg+xml,%3Csvg"#),
        ("pages/page-z.html", "&lt;x-ray&gt;"),
        ("assets/search-index.js", "A sliver"),
    ] {
        assert!(project.read(&format!("out/{page}")).contains(expected), "{expected} is not in {page}");
    }
    assert!(words(&project.read("out/index.html")).contains("Pages Welcome Last by name Terms Guide"));
}

#[test]
fn a_title_takes_the_place_of_layoutc_and_its_guide() {
    let project = wiki();
    project.run("build --pages wiki --title <Ours>", 0);
    assert_links_lead_somewhere(&project);
    assert!(!project.path("out/guide").exists());
    let home = project.read("out/index.html");
    assert!(home.contains("<h1>&lt;Ours&gt;</h1>") && !words(&home).contains("layoutc"), "{home}");
}

#[test]
fn a_format_builds_alone_with_its_outward_links_as_text() {
    let project = wiki();
    assert!(project.run("build --schema schema/other", 0).contains("This site has no `format:toy`"));
    assert_links_lead_somewhere(&project);
    assert!(project.read("out/formats/other/page-intro.html").contains("<p>Toy, terms.</p>"));
}

#[test]
fn a_bad_link_or_image_is_an_error_at_its_line_and_nothing_is_written() {
    let project = wiki();
    project.write("private.png", "secret");
    let mut mistakes = vec![
        ("[x](format:toy/record:head)", "there is no record `head`"),
        ("[x](format:toy/format:other)", "this is no place in the format `toy`"),
        ("[x](site:y.md)", "there is no page `y.md`"),
        ("[x](site:z.md#first)", "there is no heading `first`"),
        ("[x](javascript:alert(1))", "javascript:"),
        ("![x](none.png)", "cannot read the image `none.png`"),
        ("![x](TOP/private.png)", "it is outside the folder"),
    ];
    #[cfg(unix)]
    for folder in ["schema/toy", "wiki"] {
        std::os::unix::fs::symlink(project.path("private.png"), project.path(&format!("{folder}/link.png"))).unwrap();
        mistakes.push(("![x](link.png)", "it is outside the folder"));
    }
    for (file, top) in [("schema/toy/intro.md", "../.."), ("wiki/z.md", "%2E%2E")] {
        for (mistake, message) in &mistakes {
            project.write(file, format!("# Intro\n\n{}", mistake.replace("TOP", top)));
            let printed = project.run("build --pages wiki", 1);
            assert!(printed.contains(message) && printed.contains(".md:3:1"), "{printed}");
        }
        project.write(file, "# Intro");
    }
    project.write("schema/toy/format.yaml", TOY.replace("How wide.", "'[x](format:other/claim:odd)'"));
    assert!(project.run("build", 1).contains("format.yaml:15:"));
    project.run("build --pages nowhere", 2);
    assert!(!project.path("out").exists());
}
