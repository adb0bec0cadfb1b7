use std::path::Path;
use std::process::Command;

use crate::{LAYOUTC, Project};

#[test]
#[ignore = "needs Chromium, Firefox, and `npm ci` in docs-site/tests/browser"]
fn the_site_works_in_a_browser() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs-site");
    let project = Project::empty();
    std::fs::copy(docs.join("census.json"), project.path("census.json")).unwrap();
    project.run("build --report census.json", 0);
    run_tests(&project, &["site.test.js", "serve.test.js", "firefox.test.js"]);
}

#[cfg(feature = "derived")]
#[test]
#[ignore = "needs the same, and `node tools/web/build.js`"]
fn the_workbench_works_in_a_browser() {
    let project = Project::empty();
    flver::samples::files().into_iter().for_each(|(name, bytes)| project.write(&format!("samples/{name}"), bytes));
    let workbench = Path::new(env!("CARGO_MANIFEST_DIR")).join("../web/dist");
    let built = project.command("build --workbench").arg(workbench).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    run_tests(&project, &["workbench.test.js"]);
}

/// Runs some files of docs-site/tests/browser on the site that a project has built.
pub fn run_tests(project: &Project, files: &[&str]) {
    let mut node = Command::new("node");
    node.arg("--test")
        .args(files)
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs-site/tests/browser"));
    let output = node.env("LAYOUTC", LAYOUTC).env("SITE", project.path("out")).output().expect("Node.js runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
