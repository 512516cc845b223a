//! A key that was typed where a file's name belongs, as by `-k "$(cat my.key)"`. No message may repeat it.

use crate::format::key::KEY_LEN;
use std::{env, ffi::OsStr, path};

/// Half a key's, since one that was pasted in part is still worth hiding.
const FEWEST_DIGITS: usize = KEY_LEN;

/// The long runs of hexadecimal digits in an argument. One with a directory in it is a path, whatever it holds.
fn keys_in(argument: &OsStr) -> Vec<String> {
    let argument = argument.to_string_lossy();
    if argument.contains(path::is_separator) {
        return Vec::new();
    }
    let runs = argument.split(|letter: char| !letter.is_ascii_hexdigit());
    runs.filter(|run| run.len() >= FEWEST_DIGITS).map(String::from).collect()
}

pub fn is_in(argument: &OsStr) -> bool {
    !keys_in(argument).is_empty()
}

/// `message`, without any key that it quotes from the command line.
pub fn hide(message: String) -> String {
    let keys = env::args_os().flat_map(|argument| keys_in(&argument));
    keys.fold(message, |message, key| message.replace(&key, "[hidden: it looks like a key]"))
}
