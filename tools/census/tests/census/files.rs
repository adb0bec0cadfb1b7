//! Files on disk, and files inside files.

use std::fs;
use std::path::Path;

use layoutc_census::{Census, Corpus, Entry, Fault, Limits, Listing, Origin, Overrides, Report, Set, Unread};
use tempfile::TempDir;

use crate::{BOX, DRAWING, boxed, load, take, widths};

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = dir.path().join("top").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    dir
}

fn listed(dir: &TempDir, paths: &[&str], overrides: &Overrides) -> Vec<String> {
    let paths: Vec<_> = paths.iter().map(|path| dir.path().join("top").join(path)).collect();
    Corpus::open(&paths, overrides).unwrap().entries.iter().map(|it| format!("{} {}", it.name, it.set)).collect()
}

fn census(corpus: &Corpus) -> Report {
    Census::new(&[load(DRAWING), load(BOX)]).of_corpus(corpus, |_| {})
}

fn open(path: &Path) -> Corpus {
    Corpus::open(&[path], &Overrides::default()).unwrap()
}

fn said<'a>(faults: impl Iterator<Item = &'a Fault>) -> Vec<String> {
    faults.map(|fault| format!("{}: {}", fault.location, fault.error)).collect()
}

const MANIFEST: &str = "\u{FEFF}sets:\r
  - { path: a, game: new, origin: retail, complete: true }\r
  - { path: ./a/mods/, game: new }\r
";

#[test]
fn the_nearest_manifest_gives_the_set() {
    let inner = b"layoutc: 1\nsets: [{ path: ., origin: synthetic }]";
    let dir = folder(&[
        ("corpus.yaml", MANIFEST.as_bytes()),
        ("a/x", b""),
        ("a/mods/y", b""),
        ("ab/z", b""),
        ("a/own/corpus.yaml", inner),
        ("a/own/w", b""),
    ]);
    let none = Overrides::default();
    let all = ["a/mods/y unverified new", "w synthetic", "a/x complete retail new", "ab/z unverified"];
    assert_eq!(listed(&dir, &["."], &none), all);
    assert_eq!(listed(&dir, &["ab/../a", "a/x", "ab", "a"], &none), all);
    // Part of a complete set is not complete.
    assert_eq!(listed(&dir, &["a/x"], &none), ["a/x retail new"]);
    let flags = Overrides { game: Some("old".into()), origin: Some(Origin::Retail), complete: true };
    assert_eq!(listed(&dir, &["a/mods"], &flags), ["a/mods/y complete retail old"]);
    assert_eq!(listed(&folder(&[("b/x", b"")]), &["b"], &none), ["b/x unverified"]);
}

#[test]
fn a_bad_manifest_is_an_error() {
    for (yaml, problem) in [
        ("layoutc: 2\nsets: 7", "version 2"),
        ("sets: [{ path: a, orign: retail }]", "unknown field `orign`"),
        ("sets: [{ path: a, origin: shop }]", "line 1 column"),
        ("sets: [{ path: ../a }]", "does not lie below"),
        ("sets: [{ path: x }, { path: x/ }]", "listed twice"),
        (
            "sets:\n- path: x\n- path: mods",
            "line 3: the path \"mods\" matches nothing, as there is no \"mods\"; did you mean `Mods`?",
        ),
        (
            "sets:\n\n- { path: 'Mods\\bda' }",
            "line 3: the path \"Mods\\\\bda\" matches nothing, as there is no \"bda\"; did you mean `bad`?",
        ),
        (&format!("sets: {}", "[".repeat(200_000)), "recursion limit"),
        (&format!("sets: [&a {{ path: {} }}{}]", "a".repeat(100_000), ", *a".repeat(300)), "more than 16 MiB"),
        (&"#".repeat(300_000), "256 KiB"),
    ] {
        let dir = folder(&[("corpus.yaml", yaml.as_bytes()), ("x", b""), ("Mods/bad", b"")]);
        let error = Corpus::open(&[dir.path()], &Overrides::default()).unwrap_err().to_string();
        assert!(error.contains("corpus.yaml") && error.contains(problem), "{error}");
    }
}

#[test]
fn an_unknown_game_is_an_error_unless_a_flag_overrides_it() {
    let dir = folder(&[
        ("corpus.yaml", b"sets:\n- { path: a, game: old }\n- { path: b, game: New }"),
        ("a/x", b""),
        ("b/x", b""),
    ]);
    let error = open(dir.path()).check_games(&["old", "new"].into()).unwrap_err().to_string();
    assert!(error.ends_with("corpus.yaml: line 3: no schema has the game \"New\"; did you mean `new`?"), "{error}");
    let flags = Overrides { game: Some("new".into()), ..Overrides::default() };
    Corpus::open(&[dir.path()], &flags).unwrap().check_games(&["new"].into()).unwrap();
}

#[cfg(unix)]
#[test]
fn a_file_with_several_paths_is_listed_once_and_a_copy_is_another_file() {
    let dir = folder(&[("a/x", b"same"), ("a/y", b"same")]);
    let top = dir.path().join("top");
    std::os::unix::fs::symlink(top.join("a"), top.join("b")).unwrap();
    std::os::unix::fs::symlink(top.join("a/x"), top.join("soft")).unwrap();
    fs::hard_link(top.join("a/x"), top.join("hard")).unwrap();
    assert_eq!(listed(&dir, &["."], &Overrides::default()), ["top/a/x unverified", "top/a/y unverified"]);
    assert_eq!(listed(&dir, &["b", "a", "soft"], &Overrides::default()), ["a/x unverified", "a/y unverified"]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_turn_a_mod_into_a_retail_file() {
    let dir = folder(&[("corpus.yaml", MANIFEST.as_bytes()), ("a/mods/y", b"")]);
    let top = dir.path().join("top");
    std::os::unix::fs::symlink(top.join("a/mods"), top.join("a/link")).unwrap();
    assert_eq!(listed(&dir, &["."], &Overrides::default()), ["a/mods/y unverified new"]);
}

#[test]
fn bad_files_are_named_and_stop_nothing() {
    let good = widths(&[1]);
    let dir =
        folder(&[("good.txt", &good), ("cut", &good[..10]), ("empty", b""), ("other", b"hello"), ("gone", &good)]);
    let corpus = open(&dir.path().join("top"));
    fs::remove_file(dir.path().join("top/gone")).unwrap();
    let report = census(&corpus);
    assert_eq!((report.formats["drawing"][0].files, report.skipped.files, report.unreadable.count), (1, 2, 2));
    assert_eq!(said(report.skipped.odd.iter()), ["top/empty: it is empty"]);
    let unreadable = said(report.unreadable.listed.iter());
    assert!(
        unreadable[0].starts_with("top/cut: drawing: shape_count at 0x6: ") && unreadable[1].starts_with("top/gone: ")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn loops_pipes_and_odd_names() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};

    let dir = folder(&[("real/a", &widths(&[1]))]);
    let top = dir.path().join("top");
    symlink(&top, top.join("real/up")).unwrap();
    symlink(top.join("itself"), top.join("itself")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(top.join("pipe")).status().unwrap().success());
    fs::write(top.join(std::ffi::OsStr::from_bytes(b"caf\xE9")), widths(&[-1])).unwrap();
    let report = census(&open(&top));
    let set = &report.formats["drawing"][0];
    assert_eq!(set.files, 2);
    assert_eq!(set.checks["shape.width:holds"].counterexamples.iter().next().unwrap().location.file, r"top/caf\xE9");
    assert_eq!(
        said(report.skipped.odd.iter()),
        ["top/pipe: it is not a regular file", "top/real/up: it links to a folder above it"]
    );
    assert!(said(report.unreadable.listed.iter())[0].starts_with("top/itself: "));
}

#[cfg(unix)]
#[test]
fn links_to_one_folder_do_not_multiply_the_work() {
    let dir = folder(&[("40/a", b"")]);
    for level in (0..40).rev() {
        let here = dir.path().join(format!("top/{level}"));
        fs::create_dir(&here).unwrap();
        for name in ["left", "right"] {
            std::os::unix::fs::symlink(dir.path().join(format!("top/{}", level + 1)), here.join(name)).unwrap();
        }
    }
    assert_eq!(open(&dir.path().join("top/10")).entries.len(), 1);
}

#[test]
fn a_file_that_changes_while_it_is_read_is_not_counted() {
    for len in [10, 1000] {
        let dir = folder(&[("a", &[1; 100])]);
        let path = dir.path().join("top/a");
        let change = |_: &[u8]| fs::write(&path, vec![2; len]).is_ok();
        assert_eq!(
            Entry::lone(&path).read(&mut Vec::new(), 4, change),
            Err(Unread::Failed("it changed while it was read".into()))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_huge_file_is_skipped_or_refused_by_its_first_bytes() {
    let dir = folder(&[("known", &widths(&[])), ("unknown", b"hello")]);
    for name in ["known", "unknown"] {
        fs::File::options().write(true).open(dir.path().join("top").join(name)).unwrap().set_len(1 << 32).unwrap();
    }
    let report = census(&open(&dir.path().join("top")));
    assert_eq!(
        said(report.unreadable.listed.iter()),
        ["top/known: it has 4,294,967,296 bytes, and a file must be under 4 GiB"]
    );
    assert_eq!(report.skipped.files, 1);
}

fn inside(limits: Limits, bytes: &[u8]) -> Report {
    Census::new(&[load(DRAWING), load(BOX)]).with_limits(limits).of_bytes(&Set::default(), &[("a", bytes)])
}

#[test]
fn members_are_counted_and_named() {
    let report = inside(Limits::default(), &boxed(&boxed(&widths(&[-1]), 1), 2));
    let set = &report.formats["drawing"][0];
    assert_eq!((report.formats["box"][0].files, set.files, set.distinct.len()), (3, 2, 1));
    let example = set.checks["shape.width:holds"].counterexamples.iter().last().unwrap();
    assert_eq!(example.location.to_string(), "a > members[1].data > members[0].data");
    assert_eq!(inside(Limits::default(), &boxed(b"hello", 3)).skipped.members, 3);
}

#[test]
fn a_corrupt_member_is_the_error_of_that_member() {
    let mut bytes = boxed(&widths(&[1]), 2);
    bytes[8] += 1;
    let report = inside(Limits::default(), &bytes[..]);
    bytes[8] -= 2;
    let shifted = inside(Limits::default(), &bytes[..]);
    assert!(said(report.unreadable.listed.iter())[0].starts_with("a: box: members[0].offset at 0x8"));
    assert!(said(shifted.unreadable.listed.iter())[0].starts_with("a > members[0].data: cannot decode"));
    assert_eq!(shifted.formats["drawing"][0].files, 1);
}

#[test]
fn sizes_and_depths_past_the_limits_are_refused() {
    let mut huge = boxed(&widths(&[1]), 1);
    huge[16..20].copy_from_slice(&u32::MAX.to_le_bytes());
    let error = |limits, bytes: &[u8]| said(inside(limits, bytes).unreadable.listed.iter()).concat();
    assert!(error(Limits::default(), &huge).ends_with("4,294,967,295 bytes is above the limit of 2,147,483,648"));
    assert!(error(Limits { decoded: 15, ..Limits::default() }, &boxed(&widths(&[1]), 1)).ends_with("limit of 15"));

    let nested = |depth| (0..depth).fold(widths(&[1]), |inner, _| boxed(&inner, 1));
    assert_eq!(error(Limits::default(), &nested(8)), "");
    assert!(error(Limits::default(), &nested(9)).ends_with("nested more than 8 deep"));
}

#[test]
fn boxes_of_boxes_cannot_multiply_without_end() {
    let bomb = (0..6).fold(widths(&[1]), |inner, _| boxed(&inner, 100));
    let report = inside(Limits { decoded: 1 << 20, ..Limits::default() }, &bomb);
    assert!(said(report.unreadable.listed.iter())[0].contains("expands to over"));
    assert!(!report.formats.contains_key("drawing"));
}

#[test]
fn a_format_with_no_magic_takes_files_only_when_it_is_alone_with_containers() {
    let bare = DRAWING.replace(", value: DRAW, required: true", "");
    let other = DRAWING.replace("name: drawing", "name: other").replace("DRAW", "ELSE");
    let formats = [load(&bare), load(BOX), load(&other)];
    let take = |formats| Census::new(formats).of_bytes(&Set::default(), &[("a", boxed(&widths(&[1]), 1))]);
    assert_eq!((take(&formats).skipped.members, take(&formats[..2]).skipped.members), (1, 0));
}

#[test]
fn a_member_in_a_pool_goes_by_the_link_that_leads_to_it() {
    let formats = [load(
        "
layoutc: 1
name: pooled
root: header
records:
  header:
    fields:
      - { offset: 0, size: 2, type: char, field: magic,  confidence: proven, value: PL, required: true }
      - { offset: 2, size: 1, type: u8,   field: count,  confidence: proven }
    links:
      routes: { count: count, of: route }
      stops:  { pool: true, of: stop, until: it.last, section: stops, confidence: proven }
  route:
    fields: [{ offset: 0, size: 1, type: u8, field: offset, confidence: proven }]
    links: { stops: { at: offset, absent: 0, in_pool: stops } }
  stop:
    fields:
      - { offset: 0, size: 1, type: bool, field: last, confidence: proven }
      - { offset: 1, size: 1, type: u8,   field: len,  confidence: proven }
    links: { body: { size: len, of: bytes, holds: file } }
layout: { sections: { stops: {} } }
",
    )];
    // The first stop holds a file that is cut short. No route leads to the second.
    let file = b"PL\x01\x04\x01\x03PL\x09\x01\x03PL\x00".to_vec();
    let report = take(&formats[0], &Set::default(), &[file]);
    let members = Vec::from_iter(report.unreadable.listed.iter().map(|fault| fault.location.members.join(" ")));
    assert_eq!((members, report.sets(&formats[0])[0].files), (vec!["stops[0].body".into()], 2));
}

/// Files in memory, in the folder `top`.
struct InMemory(Vec<(std::path::PathBuf, Vec<u8>)>);

impl Listing for InMemory {
    fn paths(&self) -> Vec<&Path> {
        self.0.iter().map(|(path, _)| &**path).collect()
    }

    fn read(&self, path: &Path, most: u64) -> Option<Result<Vec<u8>, String>> {
        let (_, bytes) = self.0.iter().find(|(known, _)| known == path)?;
        Some(Ok(bytes.iter().take(most as usize).copied().collect()))
    }
}

#[test]
fn a_listing_gives_the_report_of_the_same_files_on_disk() {
    let files = [
        ("a/x", &widths(&[1])[..]),
        ("a/mods/y", &boxed(&widths(&[-2]), 2)),
        ("a/mods/cut", b"DRAW"),
        ("ab/empty", b""),
        ("ab/other", b"of no format"),
        ("a/own/corpus.yaml", b"sets: [{ path: ., origin: synthetic }]"),
        ("a/own/w", &widths(&[3])),
        ("corpus.yaml", MANIFEST.as_bytes()),
    ];
    for files in [&files[..], &files[..files.len() - 1]] {
        let listing =
            InMemory(files.iter().map(|(name, bytes)| (Path::new("top").join(name), bytes.to_vec())).collect());
        let corpus = Corpus::of_listing(&listing, &Overrides::default()).unwrap();
        let formats = [load(DRAWING), load(BOX)];
        let mut counter = Census::new(&formats).start();
        corpus.entries.iter().for_each(|entry| counter.add_listed(entry, &listing));
        let listed = counter.take_report();
        assert_eq!(listed.to_json_with(&counter.assess(&listed)), listed.to_json(&formats));
        assert_eq!(listed.unreadable.count, 1);
        assert_eq!(listed.to_json(&formats), census(&open(&folder(files).path().join("top"))).to_json(&formats));
    }
    let lost = InMemory(vec![("top/corpus.yaml".into(), MANIFEST.into()), ("top/b/x".into(), Vec::new())]);
    let error = Corpus::of_listing(&lost, &Overrides::default()).unwrap_err().to_string();
    assert!(error.contains("corpus.yaml: line 2: the path \"a\" matches nothing"), "{error}");
}
