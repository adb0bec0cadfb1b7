//! The commands that read files and write sites, as their users run them.

mod browser;
mod build;
mod census;
mod convert;
mod editing;
mod inspect;
mod pages;
mod query;
mod roundtrip;
mod serve;
mod wiki;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const LAYOUTC: &str = env!("CARGO_BIN_EXE_layoutc");

const TOY: &str = r#"layoutc: 1
name: toy
title: Toy
root: header
games: { one: Game One, two: Game Two }
subject: [one]
sources: { notes: { name: The notes } }
published_by: notes
pages: [intro.md]
records:
  header:
    size: 12
    fields:
      - { offset: 0, size: 4, type: char, field: magic, confidence: proven, value: "TOY1", required: true }
      - { offset: 4, size: 4, type: u32, field: width, confidence: observed, holds: width < 100, doc: How wide. }
      - { offset: 8, size: 4, type: u32, field: mystery, confidence: unknown }
    links:
      name: { of: text, confidence: observed }
claims:
  even: { says: Most widths are even., holds: width % 2 == 0, rate: true, confidence: observed, published: { one: 1500/2000 } }
"#;

/// A folder with the toy schema, in which commands run.
struct Project(TempDir);

impl Project {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn toy() -> Self {
        let project = Self::empty();
        project.write("schema/toy/format.yaml", TOY);
        project.write("schema/toy/intro.md", "# Intro\n\nA toy. {{observed}}\n\n{{record header}}\n\n{{claim even}}\n");
        let sets = "sets:\n- { path: retail, game: one, origin: retail }\n- { path: made, origin: synthetic }\n";
        project.write("corpus/corpus.yaml", sets);
        project.add_file("retail/a", 2, "retail secret");
        project.add_file("made/b", 4, "made up");
        project
    }

    fn add_file(&self, path: &str, width: u32, name: &str) {
        let parts: [&[u8]; 5] = [b"TOY1", &width.to_le_bytes(), &[7, 0, 0, 0], name.as_bytes(), &[0]];
        self.write(&format!("corpus/{path}"), parts.concat());
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(LAYOUTC);
        command.current_dir(self.0.path()).args(arguments.split(' '));
        command
    }

    /// Runs the command, which must exit with `code`, and gives all that it printed.
    fn run(&self, arguments: &str, code: i32) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(status.code(), Some(code), "{printed}");
        printed
    }

    /// Every file below a folder, by its path from there.
    fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let top = self.path(folder);
        let paths = walkdir::WalkDir::new(&top).into_iter().map(|entry| entry.unwrap().into_path());
        let named = |path: &Path| (path.strip_prefix(&top).unwrap().to_owned(), fs::read(path).unwrap());
        paths.filter(|path| path.is_file()).map(|path| named(&path)).collect()
    }
}
