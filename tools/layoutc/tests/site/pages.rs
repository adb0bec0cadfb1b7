use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::{Project, TOY};

/// What a reader sees of a page.
pub fn words(html: &str) -> String {
    let text: Vec<_> = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    text.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn attributes<'a>(text: &'a str, start: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(|rest| rest.split('"').next())
}

/// Every link of every page and of the search index leads to a file and an anchor, and no anchor is there twice.
pub fn assert_links_lead_somewhere(project: &Project) {
    let files = project.files("out");
    let texts: HashMap<&Path, _> =
        files.iter().map(|(name, content)| (&**name, String::from_utf8_lossy(content))).collect();
    let pages = || texts.iter().filter(|(name, _)| name.extension().is_some_and(|extension| extension == "html"));
    let mut anchors = HashSet::new();
    let mut links = Vec::new();
    for (page, html) in pages() {
        for id in attributes(html, " id=\"") {
            assert!(anchors.insert((page.to_path_buf(), id.to_owned())), "{page:?} has {id} twice");
        }
        links.extend(attributes(html, " href=\"").chain(attributes(html, " src=\"")).map(|link| (*page, link)));
    }
    let index = &texts[Path::new("assets/search-index.js")];
    links.extend(attributes(index, "\"href\":\"").map(|link| (Path::new("index.html"), link)));
    assert!(links.len() > 100);
    let is_dead = |(page, link): &(&Path, &str)| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let mut target = PathBuf::new();
        for part in if file.is_empty() { page.to_path_buf() } else { page.with_file_name(file) }.components() {
            if part == Component::ParentDir { assert!(target.pop()) } else { target.push(part) }
        }
        !files.contains_key(&target) || !anchor.is_empty() && !anchors.contains(&(target, anchor.to_owned()))
    };
    let dead: Vec<_> = links
        .into_iter()
        .filter(|(_, link)| !layoutc_spec::prose::is_external(link) && !link.starts_with("data:"))
        .filter(is_dead)
        .collect();
    assert!(dead.is_empty(), "{:?}", &dead[..dead.len().min(20)]);
}

#[test]
fn the_built_in_site_has_every_record_and_no_dead_link() {
    let project = Project::empty();
    assert!(project.run("build", 0).contains("synthetic samples"));
    assert_links_lead_somewhere(&project);
    for folder in layoutc_spec::format_dirs(layoutc_schemas::DIR).unwrap() {
        let format = layoutc_spec::load(folder).unwrap();
        for record in &format.records {
            let page = project.read(&format!("out/formats/{}/record-{}.html", format.name, record.name));
            assert!(
                record
                    .fields
                    .iter()
                    .all(|field| page.contains(&format!("<tr id=\"field:{}.{}\"", record.name, field.name)))
            );
            assert!(!page.contains("verdict agrees"), "synthetic files are no evidence");
        }
    }
}

#[test]
fn published_and_measured_figures_stand_apart() {
    let project = Project::toy();
    project.run("build", 0);
    let page = words(&project.read("out/formats/toy/page-intro.html"));
    assert!(page.contains("Game One 1,500 of 2,000 (75.0%) not measured unexercised"), "{page}");
    assert!(page.contains("mystery Not measured."), "{page}");

    project.add_file("retail/c", 101, "");
    assert!(project.run("build --corpus corpus", 1).contains("refuted for one: header.width:holds"));
    let page = words(&project.read("out/formats/toy/page-intro.html"));
    for expected in [
        "Published by The notes Measured here Verdict Game One 1,500 of 2,000 (75.0%) 1 of 2 (50.0%) in 2 files too few files",
        "synthetic files – 1 of 1 in 1 file not evidence",
        "Counterexamples in retail files retail/c: width at 0x4: found 101",
        "Values in 2 records of retail files of Game One 2 1 101 1",
    ] {
        assert!(page.contains(expected), "{expected} is not in {page}");
    }
    assert!(words(&project.read("out/formats/toy/unknowns.html")).contains("always 7 in 2 records of retail files"));
    let summary = words(&project.read("out/formats/toy/index.html"));
    assert!(summary.contains("Proven 33.3% 4") && summary.contains("Sourced 0% 0"), "{summary}");
}

#[test]
fn an_unknown_says_what_would_settle_it_and_the_command_for_a_census_works() {
    let project = Project::toy();
    let question = "questions:\n  why: { asks: Why seven?, about: header, settled_by: Try *eight*. }\n";
    project.write("schema/toy/format.yaml", format!("{TOY}{question}contribute: Post it to us."));
    project.run("build", 0);
    assert_links_lead_somewhere(&project);
    assert!(
        words(&project.read("out/formats/toy/record-header.html")).contains("mystery What would settle it: Try eight.")
    );
    let page = words(&project.read("out/formats/toy/unknowns.html"));
    assert!(page.contains("Why seven? What would settle it Try eight . About header.mystery"), "{page}");
    assert!(page.contains("Post it to us."), "{page}");

    let command = page.split_once("files: layoutc ").unwrap().1.split_once(" &gt;").unwrap().0;
    let command = command.replace("FOLDER", "corpus/made").replace("SCHEMA", "schema").replace("GAME", "two");
    let set = &project.json(&command, 0)["formats"]["toy"][0];
    assert_eq!([&set["origin"], &set["game"]], ["retail", "two"]);
}

#[test]
fn example_bytes_come_only_from_synthetic_files() {
    let project = Project::toy();
    project.add_file("a-mod", 6, "mod secret");
    project.run("build --corpus corpus", 0);
    let page = words(&project.read("out/formats/toy/record-header.html"));
    assert!(page.contains("0x0004 04 00 00 00 width 4") && page.contains("made up"), "{page}");
    std::fs::remove_file(project.path("corpus/made/b")).unwrap();
    project.run("build --corpus corpus", 0);
    assert!(project.read("out/formats/toy/record-header.html").contains("No synthetic sample has this record"));
    assert!(project.files("out/formats").values().all(|content| !String::from_utf8_lossy(content).contains("secret")));
}

#[cfg(unix)]
#[test]
fn markup_stays_text() {
    const MARKUP: &str = "<x-ray a=\"&\">";
    let project = Project::toy();
    let mut yaml = TOY.replace("name: The notes", "name: The notes, url: 'https://example.com/\"><x-ray>'");
    for text in ["Toy", "Game One", "The notes", "How wide.", "Most widths are even.", "width < 100"] {
        let hostile = if text.contains('<') { "magic != \"<x-r\"" } else { MARKUP };
        yaml = yaml.replace(text, &format!("'{hostile}'"));
    }
    project.write("schema/toy/format.yaml", yaml.replace("[intro.md]", &format!("[intro.md, 'a/{MARKUP} 頁.md']")));
    project.write(&format!("schema/toy/a/{MARKUP} 頁.md"), "No heading.");
    let prose = "# M\n\nM\n\n## M `M`\n\n```M\nM\n```\n\n|M|\n|-|\n|M|\n\n[M](https://example.com/\"><x-ray> 'M')\n\n{{record header}}\n{{record header}}";
    project.write("schema/toy/intro.md", prose.replace('M', MARKUP));
    project.add_file(&format!("made/a{MARKUP}"), 4, MARKUP);
    project.write(&format!("corpus/cut\x1B[2J{MARKUP}"), "TOY1");
    project.write(&format!("corpus/retail/{MARKUP}"), b"TOY1\x01\0\0\0\0\0\0\0\0");
    assert!(!project.run("build --corpus corpus", 0).contains('\x1B'));
    for (name, content) in
        project.files("out").iter().filter(|(name, _)| name.extension().is_some_and(|kind| kind == "html"))
    {
        let html = String::from_utf8_lossy(content);
        assert!(!html.contains("<x-r"), "{name:?}");
    }
    assert!(words(&project.read("out/formats/toy/record-header.html")).contains("width &lt;x-ray a="));
    assert!(project.read("out/index.html").contains("[2J&lt;x-ray"));
    assert_links_lead_somewhere(&project);
}
