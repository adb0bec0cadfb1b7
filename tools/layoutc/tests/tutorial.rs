//! Follows the tutorial: saves each file that it shows, runs each command, and finds each line of its output.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const PAGE: &str = include_str!("../../../docs-site/guide/tutorial.md");

/// The reader's own sound: four 16-bit samples at 8,000 Hz.
const BEEP: &[u8] = b"RIFF\x2C\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1F\0\0\x80\x3E\0\0\x02\0\x10\0\
    data\x08\0\0\0\0\0\0\x40\0\0\0\xC0";

/// Runs a command, which must succeed and print each of the `shown` lines in turn. `…` stands for any text.
fn run(dir: &Path, line: &str, shown: std::str::Lines) {
    let mut words = line.split(' ');
    let mut command = match words.next() {
        Some("layoutc") => Command::new(env!("CARGO_BIN_EXE_layoutc")),
        Some("cargo") => Command::new(env!("CARGO")),
        _ => panic!("the test cannot run `{line}`"),
    };
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("starter");
    command.args(words).current_dir(dir).env("CARGO_TARGET_DIR", target).env("CARGO_NET_OFFLINE", "true");
    let output = command.env("NO_COLOR", "1").output().unwrap();
    let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap().replace('\\', "/");
    assert!(output.status.success(), "`{line}` failed:\n{printed}");
    shown.flat_map(|shown| shown.split('…')).map(str::trim).fold(&*printed, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("`{line}` did not print `{part}`:\n{printed}")).1
    });
}

/// Enters the new crate, and does there what the tutorial asks in prose.
fn enter(dir: PathBuf) -> PathBuf {
    fs::create_dir(dir.join("sounds")).unwrap();
    fs::write(dir.join("sounds/beep.wav"), BEEP).unwrap();
    // The workspace's versions are the ones that are at hand offline.
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../Cargo.lock"), dir.join("Cargo.lock")).unwrap();
    dir
}

/// The heading from which each chapter stands alone, and needs no Rust build.
const CHAPTERS: &str = "## Common problems";

/// Follows a part of the page in a folder, and gives the folder in which it ends.
fn follow(page: &str, home: &Path) -> PathBuf {
    let mut dir = home.to_owned();
    for block in page.replace("\r\n", "\n").split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language != "console" {
            let path = dir.join(text.lines().next().unwrap().trim_start_matches(['#', '/', ' ']));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
            continue;
        }
        for step in text.split("$ ").skip(1) {
            let (line, shown) = step.split_once('\n').unwrap();
            if let Some(folder) = line.strip_prefix("cd ") {
                dir = enter(dir.join(folder));
            } else if let Some((digits, name)) = line.split_once(" | xxd -r -p > ") {
                let digits = digits.trim_start_matches("echo ").replace(' ', "");
                let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
                fs::write(dir.join(name), Vec::from_iter((0..digits.len()).step_by(2).map(byte))).unwrap();
            } else {
                run(&dir, line, shown.lines());
            }
        }
    }
    dir
}

#[test]
fn each_chapter_on_a_common_problem_works_as_written() {
    for chapter in PAGE.split_once(CHAPTERS).unwrap().1.split("\n### ").skip(1) {
        assert!(chapter.contains("$ layoutc "), "this chapter runs nothing: {chapter}");
        follow(chapter, tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn the_tutorial_works_as_written() {
    let home = tempfile::tempdir().unwrap();
    let dir = follow(PAGE.split_once(CHAPTERS).unwrap().0, home.path());

    let high = b"RIFF\x42\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\x3E\0\0\0\x7D\0\0";
    let expected = [high, &BEEP[high.len()..], b"note\x0D\0\0\0An octave up.\0"].concat();
    assert_eq!(fs::read(dir.join("high.wav")).unwrap(), expected);
    assert!(fs::read_to_string(dir.join("out/index.html")).unwrap().contains("WAV sound"));
}
