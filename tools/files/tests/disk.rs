//! Output files appear whole, and nothing else appears.

use std::fs;

use layoutc_files::disk;

#[test]
fn a_write_makes_or_replaces_one_file_and_respects_read_only() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("n".repeat(255));
    for content in ["old", "new"] {
        disk::write(&path, content.as_bytes()).unwrap();
        assert_eq!(disk::read(&path).unwrap(), content.as_bytes());
    }
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(format!("{:#}", disk::write(&path, b"").unwrap_err()).ends_with("it is read-only"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_write_through_a_link_keeps_the_link_and_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    disk::write(&link, b"new").unwrap();
    assert!(link.is_symlink() && disk::is_same(&file, &link));
    assert_eq!(
        (fs::read(&file).unwrap(), file.metadata().unwrap().permissions().mode() & 0o777),
        (b"new".into(), 0o640)
    );
}
