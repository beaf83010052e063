//! The solver, run on another thread for the level in the editor.

use crate::rules::{Solution, solve};
use crate::scene::Scene;
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Dropping it stops the search.
pub struct Solving {
    pub scene: Arc<Scene>,
    task: Task<Option<Solution>>,
    surveyed: Arc<AtomicUsize>,
}

impl Solving {
    pub fn start(scene: Arc<Scene>) -> Self {
        let surveyed = Arc::new(AtomicUsize::new(0));
        let level = scene.clone();
        let counter = Arc::downgrade(&surveyed);
        let search = async move {
            solve(&level, |_| counter.upgrade().map(|count| count.fetch_add(1, Ordering::Relaxed)).is_some())
        };
        Self { scene, task: AsyncComputeTaskPool::get().spawn(search), surveyed }
    }

    pub fn positions(&self) -> usize {
        self.surveyed.load(Ordering::Relaxed)
    }

    pub fn is_finished(&self) -> bool {
        self.task.is_finished()
    }

    pub fn solution(self) -> Option<Solution> {
        block_on(self.task)
    }
}
