//! Arguments in, exit status out.

fn main() -> std::process::ExitCode {
    carom::cli::main()
}
