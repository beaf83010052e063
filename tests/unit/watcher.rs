//! Unit tests of `src/app/files/watcher.rs`.

use super::*;

#[test]
fn wakes_for_a_change_and_not_otherwise() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (wake, woken) = std::sync::mpsc::channel();
    let watcher = Watcher::start(move || _ = wake.send(()));
    let path = Some(file.path());
    let wakes = || woken.recv_timeout(Duration::from_secs(60)).is_ok();
    // A new file stirs it once, in case it was written just after it was read.
    assert!(!watcher.stirred(path) && wakes() && watcher.stirred(path));
    assert!(woken.recv_timeout(3 * LOOK_EVERY).is_err() && !watcher.stirred(path));
    std::fs::write(file.path(), "title = 'Changed'").unwrap();
    assert!(wakes() && watcher.stirred(path));
}
