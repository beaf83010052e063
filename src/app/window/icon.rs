//! The window's icon, on X11 and Windows. Wayland and macOS take none from a window.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::winit::WINIT_WINDOWS;
use std::io::Cursor;
use winit::window::Icon;

/// Eight bits each of red, green, blue and alpha.
const PNG: &[u8] = include_bytes!("../../../assets/icon.png");

pub fn set(_main_thread: NonSendMarker) -> Result {
    let mut reader = png::Decoder::new(Cursor::new(PNG)).read_info()?;
    let mut pixels = vec![0; reader.info().raw_bytes()];
    let frame = reader.next_frame(&mut pixels)?;
    pixels.truncate(frame.buffer_size());
    let icon = Icon::from_rgba(pixels, frame.width, frame.height)?;
    WINIT_WINDOWS.with_borrow(|winit| {
        for window in winit.windows.values() {
            window.set_window_icon(Some(icon.clone()));
        }
    });
    Ok(())
}
