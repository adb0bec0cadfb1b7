//! Follows the tutorial and the task pages: saves each file that they show, runs each command, and finds each line of its output.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const PAGE: &str = include_str!("../../../docs-site/guide/tutorial.md");

const TASKS: [&str; 3] = [
    include_str!("../../../docs-site/guide/describe-a-tree.md"),
    include_str!("../../../docs-site/guide/test-a-guess.md"),
    include_str!("../../../docs-site/guide/edit-a-container.md"),
];

/// The words of a command line. Text in single quotes is one word.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

/// Runs a program, which must succeed, and gives what it printed.
fn run(dir: &Path, program: &str, arguments: &[&str]) -> String {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("starter");
    let mut command = Command::new(program);
    command.args(arguments).current_dir(dir).env("CARGO_TARGET_DIR", target).env("CARGO_NET_OFFLINE", "true");
    let output = command.env("NO_COLOR", "1").output().unwrap();
    let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap().replace('\\', "/");
    assert!(output.status.success(), "{arguments:?} failed:\n{printed}");
    printed
}

/// Does what a shell would do with a line, on systems that lack its tools too, and gives what it printed.
fn execute(dir: &mut PathBuf, line: &str) -> String {
    let read = |name: &str| fs::read_to_string(dir.join(name)).unwrap();
    match words(line)[..] {
        ["layoutc", ref arguments @ ..] => return run(dir, env!("CARGO_BIN_EXE_layoutc"), arguments),
        ["cargo", ref arguments @ ..] => {
            // The workspace's versions are the ones that are available offline.
            fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../Cargo.lock"), dir.join("Cargo.lock")).unwrap();
            return run(dir, env!("CARGO"), arguments);
        }
        ["cat", name] => return read(name),
        ["xxd", "-p", name] => {
            return fs::read(dir.join(name)).unwrap().iter().map(|byte| format!("{byte:02x}")).collect();
        }
        ["echo", ref digits @ .., "|", "xxd", "-r", "-p", ">", name] => {
            let digits = digits.concat();
            let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
            fs::write(dir.join(name), Vec::from_iter((0..digits.len()).step_by(2).map(byte))).unwrap();
        }
        ["sed", script, input, ">", output] => {
            let ["s", old, new, ""] = Vec::from_iter(script.split('/'))[..] else { panic!("`{script}` is no edit") };
            assert!(read(input).contains(old), "`{line}` changes nothing");
            fs::write(dir.join(output), read(input).replace(old, new)).unwrap();
        }
        ["mkdir", name] => fs::create_dir(dir.join(name)).unwrap(),
        ["cd", name] => dir.push(name),
        _ => panic!("the test cannot run `{line}`"),
    }
    String::new()
}

/// Each line that a page shows was printed, in turn. `…` stands for any text.
fn assert_printed(line: &str, printed: &str, shown: &str) {
    shown.lines().flat_map(|shown| shown.split('…')).map(str::trim).fold(printed, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("`{line}` did not print `{part}`:\n{printed}")).1
    });
}

/// The heading from which each chapter stands alone, and needs no Rust build.
const CHAPTERS: &str = "## Common problems";

/// Follows a part of the page in a folder, and gives the folder in which it ends.
fn follow(page: &str, home: &Path) -> PathBuf {
    let mut dir = home.to_owned();
    for block in page.replace("\r\n", "\n").split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        match language {
            "console" => {
                for step in text.split("$ ").skip(1) {
                    let (line, shown) = step.split_once('\n').unwrap();
                    assert_printed(line, &execute(&mut dir, line), shown);
                }
            }
            // These commands need game files.
            "sh" => {}
            _ => {
                let path = dir.join(text.lines().next().unwrap().trim_start_matches(['#', '/', ' ']));
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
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
fn each_task_page_works_as_written() {
    for page in TASKS {
        assert!(page.contains("$ layoutc "));
        follow(page, tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn the_tutorial_works_as_written() {
    let home = tempfile::tempdir().unwrap();
    let dir = follow(PAGE.split_once(CHAPTERS).unwrap().0, home.path());

    let high = b"RIFF\x42\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\x3E\0\0\0\x7D\0\0";
    let beep = fs::read(dir.join("sounds/beep.wav")).unwrap();
    let expected = [high, &beep[high.len()..], b"note\x0D\0\0\0An octave up.\0"].concat();
    assert_eq!(fs::read(dir.join("high.wav")).unwrap(), expected);
    assert!(fs::read_to_string(dir.join("out/index.html")).unwrap().contains("WAV sound"));
}
