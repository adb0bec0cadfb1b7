//! The generated Rust of each feature case is in `generated.snap` beside it, so that a change to the emitter shows as
//! a change to its output. `INSTA_UPDATE=always` accepts one.

use layoutc_differential::{feature_cases, feature_folder};

#[test]
fn the_generated_code_of_the_feature_cases() {
    for (name, _) in feature_cases() {
        let folder = feature_folder(&name);
        let code = layoutc_rust::render(&layoutc_spec::load(&folder).unwrap()).unwrap();
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(folder);
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!("generated", code));
    }
}
