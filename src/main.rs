//! Arguments in, exit status out.

// So that a double click on the game opens no console.
#![cfg_attr(feature = "game", windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    #[cfg(all(windows, feature = "game"))]
    print_to_the_callers_console();
    carom::cli::main()
}

/// It does nothing if the caller has no console, and leaves output that is redirected as it is.
#[cfg(all(windows, feature = "game"))]
fn print_to_the_callers_console() {
    use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
    // SAFETY: it takes no pointer, and nothing has been printed yet.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}
