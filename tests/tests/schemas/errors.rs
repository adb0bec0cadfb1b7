//! Each folder of `cases/errors` is a schema with errors of one code, which its name starts with.

use std::fs;
use std::path::Path;

use layoutc_spec::Code;

const CASES: &str = "cases/errors";

#[test]
fn each_case_gives_its_code_and_its_messages() {
    let dirs = layoutc_spec::format_dirs(CASES).unwrap();
    for dir in &dirs {
        let errors = layoutc_spec::load(dir).expect_err("a case has errors");
        let code = dir.file_stem().unwrap();
        assert!(errors.iter().all(|error| error.code.name() == code), "{errors}");
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(dir);
        insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("expected", errors.to_string().replace(&dir.join("").display().to_string(), ""));
        });
    }
    let (guide, through_macro) =
        (include_str!("../../../docs-site/guide/schemas.md"), fs::read_to_string("cases/errors.stderr").unwrap());
    for code in Code::ALL.iter().map(|code| code.name()) {
        assert!(dirs.iter().any(|dir| dir.ends_with(code)), "no case has the code {code}");
        assert!(through_macro.contains(&format!("error[{code}]")), "cases/errors.rs lacks the code {code}");
        assert!(guide.contains(&format!("`{code}`")), "the guide lacks the code {code}");
    }
}

#[test]
fn the_macro_shows_each_kind_with_its_place() {
    trybuild::TestCases::new().compile_fail("cases/errors.rs");
}
