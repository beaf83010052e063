//! Sharing state with another thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on the other thread does not take the window down with it.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
