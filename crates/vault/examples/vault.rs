//! `vault` without installing it: `cargo run --release --example vault -- --help`.

fn main() -> std::process::ExitCode {
    vault::main()
}
