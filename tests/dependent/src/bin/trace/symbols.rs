//! The names of this program's functions.

use object::{Object, ObjectSymbol, SymbolKind};
use std::{collections::BTreeMap, env, fs};

pub struct Symbols {
    /// By their addresses in the file.
    names: BTreeMap<u64, String>,
    /// How far the program was moved as it was loaded.
    shift: u64,
}

impl Symbols {
    pub fn of_this_program() -> Self {
        let bytes = fs::read(env::current_exe().unwrap()).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        let name = |mangled| format!("{:#}", rustc_demangle::demangle(mangled));
        let names = functions.map(|symbol| (symbol.address(), name(symbol.name().unwrap()))).collect();
        // SAFETY: it only reads what the loader left.
        let entry = unsafe { libc::getauxval(libc::AT_ENTRY) };
        Self { names, shift: entry - file.entry() }
    }

    /// The function at a loaded address, and the address that a disassembler shows.
    pub fn describe(&self, place: u64) -> String {
        let place = place.wrapping_sub(self.shift);
        let (_, name) = self.names.range(..=place).next_back().unwrap();
        format!("{name} at {place:#x}")
    }

    /// The loaded address of each kernel that is compiled for a token's features.
    pub fn kernels_of(&self, token: &str) -> impl Iterator<Item = u64> {
        let kernel = format!("::{token} as cpu::token::Token>::enter::enter");
        self.names
            .iter()
            .filter(move |(_, name)| name.contains(&kernel))
            .map(|(address, _)| address + self.shift)
    }
}
