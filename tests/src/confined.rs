//! Runs a command under caps, so that a run that would take too much fails and the machine does not.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::PathBuf,
    process::Command,
};

/// 512 MiB of data and 30 seconds of processor time, which suits an unoptimised build on a busy machine.
const CAPS: &str = "ulimit -c 0; ulimit -d 524288; ulimit -t 30";

/// The user that a test run by root becomes, so that permissions apply.
const NOBODY: u32 = 65534;

/// A program, and an empty folder for it to run in.
pub struct Confined {
    program: &'static str,
    folder: tempfile::TempDir,
}

impl Confined {
    /// Makes the folder.
    pub fn new(program: &'static str) -> Self {
        Self { program, folder: tempfile::tempdir().unwrap() }
    }

    /// A path in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file in the folder.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The exit code and all the output of a run, which must end by itself and not panic.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> (i32, String) {
        self.ended(&mut self.shell(&format!("exec \"$0\" {arguments}")))
    }

    /// A run whose first write to a file kills it.
    pub fn kill_while_writing(&self, arguments: &str) {
        let output = self.shell(&format!("ulimit -f 0; exec \"$0\" {arguments}")).output().unwrap();
        assert_eq!(output.status.code(), None, "{output:?}");
    }

    /// A run that may read the folder and write to its files, but not add to it or to the folders in it.
    #[track_caller]
    pub fn run_in_read_only_folder(&self, arguments: &str) -> (i32, String) {
        // Another user may not be able to reach the program where it was built.
        let prepare = "cp \"$0\" program && chmod -R a+rwX . && find . -type d -exec chmod 555 {} +";
        assert!(self.shell(prepare).status().unwrap().success());
        let mut command = self.shell(&format!("exec ./program {arguments}"));
        if self.folder.path().metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        let outcome = self.ended(&mut command);
        let entries = walkdir::WalkDir::new(self.folder.path()).into_iter().map(Result::unwrap);
        entries.for_each(|entry| fs::set_permissions(entry.path(), Permissions::from_mode(0o700)).unwrap());
        outcome
    }

    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{CAPS}; {script}"), self.program]).current_dir(self.folder.path());
        shell.env("RAYON_NUM_THREADS", "2");
        shell
    }

    #[track_caller]
    fn ended(&self, command: &mut Command) -> (i32, String) {
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let code = output.status.code().filter(|_| !errors.contains("panicked"));
        let code = code.unwrap_or_else(|| panic!("{command:?}: {}: {errors:.500}", output.status));
        (code, String::from_utf8_lossy(&output.stdout).into_owned() + &errors)
    }
}
