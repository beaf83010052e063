//! Unit tests of `src/scene/file.rs`.

use super::*;

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_synced_is_no_failure() {
    let (_, pipe) = io::pipe().unwrap();
    let file = File::from(std::os::fd::OwnedFd::from(pipe));
    assert!(file.sync_all().is_err() && sync(&file).is_ok());
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.toml");
    write_atomically(&file, None, "old").unwrap();
    for read in ["ol", "odd", "older"] {
        assert!(matches!(write_atomically(&file, Some(read), "new"), Err(WriteError::Changed)), "{read}");
    }
    let taken = folder.path().join("folder.toml");
    fs::create_dir(&taken).unwrap();
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    for path in [&file, &taken, &folder.path().join("missing/scene.toml")] {
        assert!(write_atomically(path, None, "new").is_err(), "{}", path.display());
    }
    assert_eq!(fs::read_to_string(file).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
