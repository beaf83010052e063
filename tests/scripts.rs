//! Each scene file in these folders is a test of its own, so adding a regression is adding a file.

use carom::scene::Scene;
use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 3] = ["tests/scripts", "assets/scenes", "assets/levels"];

fn main() {
    let files = FOLDERS.into_iter().flat_map(|folder| {
        let entries = Path::new(folder).read_dir().expect("tests run in the package's folder");
        entries.map(|entry| entry.expect("the folder can be listed").path())
    });
    let mut files: Vec<PathBuf> =
        files.filter(|file| file.extension().is_some_and(|ending| ending == "toml")).collect();
    files.sort();
    let trials =
        files.into_iter().map(|file| Trial::test(file.with_extension("").to_string_lossy(), move || check(&file)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(file: &Path) -> Result<(), Failed> {
    let scene = Scene::load(file)?;
    if scene.expects.is_empty() {
        return Err(format!("{}: nothing to check: it has no [[expect]] table", file.display()).into());
    }
    let failures: Vec<_> =
        carom::script::check(scene).iter().map(|failure| format!("{}: {failure}", file.display())).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}
