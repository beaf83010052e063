//! The menu's Quit, and so ⌘Q, would end the program at once. Closing the window asks about unsaved work first.

use bevy::ecs::system::NonSendMarker;
use objc2::{MainThreadMarker, sel};
use objc2_app_kit::NSApplication;

#[expect(unsafe_code, reason = "AppKit cannot check that a menu item's target knows its action")]
pub fn quit_by_closing(_main_thread: NonSendMarker) {
    let Some(application) = MainThreadMarker::new().map(NSApplication::sharedApplication) else { return };
    let Some(bar) = application.mainMenu() else { return };
    let Some(window) = application.windows().iter().find(|window| window.canBecomeMainWindow()) else { return };
    for menu in bar.itemArray().iter().filter_map(|title| title.submenu()) {
        for quit in menu.itemArray().iter().filter(|item| item.action() == Some(sel!(terminate:))) {
            // SAFETY: every window has this action, and the item holds its target weakly.
            unsafe {
                quit.setTarget(Some(&window));
                quit.setAction(Some(sel!(performClose:)));
            }
        }
    }
}
