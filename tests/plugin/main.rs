//! The plugin and the physics on their own. These tests also run without any of the crate's features.

mod basics;
#[path = "../common/mod.rs"]
mod common;
mod geometry;
mod habits;
mod machines;
mod method;
mod recipes;
mod rollback;
mod touches;
mod traps;

use common::{assert_near, seeded};
