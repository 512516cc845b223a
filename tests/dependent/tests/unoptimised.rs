//! A plain debug build fits musl's default thread. Run it with `--profile unoptimised`.

use dependent::{SCHEMES, memory::remains_of};

/// The thread has 128 KiB, and its user needs some too.
const MOST_STACK: usize = 120 << 10;

#[test]
fn every_scheme_but_lae_runs_on_a_small_thread() {
    let mut too_deep = Vec::new();
    for scheme in SCHEMES.iter().filter(|scheme| !scheme.name.starts_with("Lae")) {
        for (call, run) in [("a message", scheme.one_message), ("a batch", scheme.one_batch)] {
            for len in [100, 30_000] {
                let mut message = vec![0; len];
                let used = remains_of(|| run(&[7; 64], &mut message)).stack.len();
                if used > MOST_STACK {
                    too_deep.push(format!("{} takes {used} bytes for {call} of {len}", scheme.name));
                }
            }
        }
    }
    assert!(too_deep.is_empty(), "{too_deep:#?}");
}
