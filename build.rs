//! Makes rustdoc pages of the README and the manual. It only rewrites their links, which lead to files.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=README.md");
    println!("cargo::rerun-if-changed=docs");
    let output = env::var_os("OUT_DIR").expect("Cargo sets it");
    let output = Path::new(&output);
    fs::write(output.join("front.md"), for_rustdoc(Path::new("README.md"))?)?;
    fs::write(output.join("manual.rs"), modules_in(Path::new("docs"), output)?)?;
    fs::write(output.join("spec.rs"), modules_in(Path::new("docs/spec"), output)?)
}

/// Writes each page of `folder` to `output`, and returns the source of a module for each.
fn modules_in(folder: &Path, output: &Path) -> io::Result<String> {
    let mut source = String::new();
    for entry in fs::read_dir(folder)? {
        let page = entry?.path();
        if page.extension().is_some_and(|extension| extension == "md") {
            let module = module_of(&page);
            let copy = output.join(format!("{}.md", module.replace("::", "-")));
            fs::write(&copy, for_rustdoc(&page)?)?;
            let name = module.rsplit("::").next().expect("a path has a last part");
            source += &format!("#[doc = include_str!({copy:?})] pub mod {name} {{}}\n");
        }
    }
    Ok(source)
}

/// The module that shows a page, as `crate::manual::large_data` shows `docs/large-data.md`.
fn module_of(page: &Path) -> String {
    let stem = page.file_stem().expect("a page has a name").to_string_lossy();
    let name = stem.replace("README", "notation").replace('-', "_");
    let parent = if page.parent().is_some_and(|folder| folder.ends_with("spec")) { "spec" } else { "manual" };
    format!("crate::{parent}::{name}")
}

fn for_rustdoc(page: &Path) -> io::Result<String> {
    let folder = page.parent().expect("a page is a file");
    let text = fs::read_to_string(page)?;
    let mut rest = &text[..];
    let mut rewritten = String::new();
    while let Some((before, after)) = rest.split_once("](") {
        let (before, label) = before.rsplit_once('[').expect("a link starts with a bracket");
        let target;
        (target, rest) = after.split_once(')').expect("a link ends with a parenthesis");
        rewritten += &match before.strip_suffix('!') {
            // Rustdoc copies no files, so a chart goes into the page itself.
            Some(before) => format!("{before}<div>\n{}</div>\n", fs::read_to_string(folder.join(target))?),
            None => format!("{before}{}", link(label, target, folder)),
        };
    }
    Ok(rewritten + rest)
}

/// A link from a page in `folder`. One to a file that rustdoc does not show becomes its label.
fn link(label: &str, target: &str, folder: &Path) -> String {
    let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
    let path = folder.join(file);
    let leaves_docs = file.starts_with(&"../".repeat(folder.iter().count().max(1)));
    if file.is_empty() || file.contains("://") {
        format!("[{label}]({target})")
    } else if let Some((_, within)) = file.split_once("crates/") {
        let library = within.trim_end_matches("/README.md").replace('-', "_");
        format!("[{label}](crate::{library}{anchor})")
    } else if path.starts_with("docs") && !leaves_docs && file.ends_with(".md") {
        format!("[{label}]({}{anchor})", module_of(&path))
    } else {
        label.to_owned()
    }
}
