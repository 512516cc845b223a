//! The program, run as a user runs it. Under an emulator, `-- --skip command_line` leaves these out.

#[path = "."]
mod command_line {
    mod basics;
    #[cfg(unix)]
    mod changing_inputs;
    mod endings;
    #[cfg(all(target_os = "linux", any(target_arch = "aarch64", target_arch = "x86_64")))]
    mod file_systems;
    #[cfg(unix)]
    mod keys;
    #[cfg(unix)]
    mod other_fronts;
    #[cfg(unix)]
    mod signals;
    #[cfg(unix)]
    mod streams;
    mod support;
    #[cfg(unix)]
    mod terminals;
}
