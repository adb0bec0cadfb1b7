//! Other programs, as makers and independent readers of files.

use std::path::Path;
use std::process::Command;

/// Runs a command in a folder, and gives what it prints.
///
/// # Panics
/// If it fails.
pub fn run(command: &[&str], dir: &Path) -> String {
    let output = Command::new(command[0]).args(&command[1..]).current_dir(dir).output().expect(command[0]);
    let [printed, complaints] = [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
    assert!(output.status.success(), "{printed}{complaints}");
    printed
}

/// Runs a command once, with the files as its last arguments, and gives what it prints.
///
/// # Panics
/// If it fails.
pub fn checked_by(command: &[&str], files: &[Vec<u8>]) -> String {
    let dir = tempfile::tempdir().unwrap();
    let names = Vec::from_iter((0..files.len()).map(|index| index.to_string()));
    for (name, bytes) in names.iter().zip(files) {
        std::fs::write(dir.path().join(name), bytes).unwrap();
    }
    run(&Vec::from_iter(command.iter().copied().chain(names.iter().map(String::as_str))), dir.path())
}
