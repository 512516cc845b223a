//! Tells the crate how it is being optimised, which no built-in `cfg` does.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let level = std::env::var("OPT_LEVEL").expect("Cargo sets it");
    if level != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
    if level == "s" || level == "z" {
        println!("cargo::rustc-cfg=optimised_for_size");
    }
}
