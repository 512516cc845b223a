//! What a module gets from `host.mjs`, since its standard library has no output and no clock.

mod host {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub fn print(text: *const u8, len: usize);
        pub safe fn milliseconds() -> f64;
    }
}

pub use host::milliseconds;

/// Writes a line to standard output.
pub fn print(line: &str) {
    // SAFETY: the host reads only these bytes.
    unsafe { host::print(line.as_ptr(), line.len()) }
}

/// Makes a panic print its message before it traps.
pub fn print_panics() {
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
}
