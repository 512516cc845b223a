//! A key that was typed where a file's name belongs, as by `-k "$(cat my.key)"`. No message may repeat it.

use std::{env, ffi::OsStr, path::Path};
use storage::fronts::KEY_LEN;

/// Most of a key's, since one that was pasted in part is still worth hiding. Names from MD5 or SHA-1 have fewer.
const FEWEST_DIGITS: usize = 3 * (2 * KEY_LEN) / 4;

/// The long runs of hexadecimal digits in an argument, beyond as much of it as is a path that exists.
fn keys_in(argument: &OsStr) -> Vec<String> {
    let missing = Path::new(argument).ancestors().take_while(|path| !path.exists());
    let names = Vec::from_iter(missing.filter_map(Path::file_name).map(OsStr::to_string_lossy));
    let runs = names.iter().flat_map(|name| name.split(|letter: char| !letter.is_ascii_hexdigit()));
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
