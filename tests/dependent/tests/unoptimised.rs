//! A plain debug build fits musl's default thread. Run it with `--profile unoptimised`.

use dependent::{Case, KEY_LEN, Setup, memory::remains_of, subjects};

/// The thread has 128 KiB, and its user needs some too.
const MOST_STACK: usize = 120 << 10;

#[test]
fn every_type_but_laes_runs_on_a_small_thread() {
    let mut too_deep = Vec::new();
    for subject in
        subjects().iter().filter(|subject| !subject.name.starts_with("Lae") && subject.name != "Spring")
    {
        for (way, name) in subject.ways.iter().enumerate() {
            for len in [100, 20_000] {
                let key = dependent::scrambled(KEY_LEN, 7);
                let mut cases = [Case::new(way, vec![0; len])];
                let used =
                    remains_of(4 * MOST_STACK, || (subject.run)(&key, Setup::New, &mut cases)).stack.len();
                if used > MOST_STACK {
                    too_deep.push(format!("{} takes {used} bytes for {name} of {len}", subject.name));
                }
            }
        }
    }
    assert!(too_deep.is_empty(), "{too_deep:#?}");
}
