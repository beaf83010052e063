//! One test binary, so that Bevy links once.

mod arenas;
mod properties;
mod symmetry;
