//! Work that runs on another thread, and can be cancelled.

use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// Dropping it cancels the work.
pub struct Job<T> {
    task: Option<Task<T>>,
    steps: Arc<AtomicU64>,
}

/// What the work tells its progress to.
pub struct Reporter(Weak<AtomicU64>);

impl Reporter {
    /// Counts a step. Returns false if the job has been cancelled, and the work should then stop.
    pub fn step(&self) -> bool {
        self.0.upgrade().map(|steps| steps.fetch_add(1, Ordering::Relaxed)).is_some()
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(Reporter) -> T + Send + 'static) -> Self {
        let steps = Arc::default();
        let reporter = Reporter(Arc::downgrade(&steps));
        Self { task: Some(AsyncComputeTaskPool::get().spawn(async move { work(reporter) })), steps }
    }

    /// How many the work has counted.
    pub fn steps(&self) -> u64 {
        self.steps.load(Ordering::Relaxed)
    }

    /// It gives the result once, when the work has finished.
    pub fn take_result(&mut self) -> Option<T> {
        self.task.take_if(|task| task.is_finished()).map(block_on)
    }
}
