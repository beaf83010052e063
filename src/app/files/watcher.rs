//! Looking at the open file from another thread, so that an idle window need not wake to do it.

use super::document::stamp;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Watched {
    path: Option<PathBuf>,
    stirred: bool,
}

/// Its thread ends when it is dropped.
#[derive(bevy::prelude::Resource)]
pub struct Watcher(Arc<Mutex<Watched>>);

impl Watcher {
    /// It calls `wake` when [`Self::stirred`] has become true.
    pub fn start(wake: impl Fn() + Send + 'static) -> Self {
        let watched = Arc::<Mutex<Watched>>::default();
        let shared = Arc::downgrade(&watched);
        let mut last = (None, None);
        std::thread::spawn(move || {
            while let Some(shared) = shared.upgrade() {
                let path = lock(&shared).path.clone();
                let now = (path.as_deref().and_then(stamp), path);
                if now != last {
                    last = now;
                    lock(&shared).stirred = true;
                    wake();
                }
                std::thread::sleep(LOOK_EVERY);
            }
        });
        Self(watched)
    }

    /// Watches this file from now on, and says whether it may have changed since the last call.
    pub fn stirred(&self, path: Option<&Path>) -> bool {
        let mut watched = lock(&self.0);
        watched.path = path.map(Path::to_owned);
        std::mem::take(&mut watched.stirred)
    }
}

/// A panic on the other thread does not take the window down with it.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
#[path = "../../../tests/unit/watcher.rs"]
mod tests;
