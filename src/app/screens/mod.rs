//! One file for each screen.

mod endless;
mod play;
mod sandbox;
mod title;

pub mod levels;
pub mod settings;

pub use endless::EndlessMenu;
pub use play::Play;
pub use sandbox::Sandbox;
pub use title::Title;
