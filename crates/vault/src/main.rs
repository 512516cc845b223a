//! The installed program.

fn main() -> std::process::ExitCode {
    vault::main()
}
