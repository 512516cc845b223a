//! Prints a figure for each scheme, under the profile that built it: `dependent speed|stack`.

use dependent::{SCHEMES, Scheme, memory::remains_of};
use std::{
    env,
    time::{Duration, Instant},
};

const KEY: &[u8] = &[7; 64];
const MESSAGE_LEN: usize = 16 << 10;

fn main() {
    #[cfg(feature = "planted-call")]
    planted_call();

    let figure = match env::args().nth(1).as_deref() {
        Some("speed") => nanoseconds,
        Some("stack") => stack_bytes,
        _ => panic!("say `speed` or `stack`"),
    };
    for scheme in SCHEMES {
        println!("{} {}", scheme.name, figure(scheme));
    }
}

/// The time to seal one message: the least of several samples, since noise only adds.
fn nanoseconds(scheme: &Scheme) -> u128 {
    const TURN: Duration = Duration::from_millis(10);
    const MESSAGES_A_SAMPLE: u128 = 20;
    #[repr(align(64))]
    struct Aligned([u8; MESSAGE_LEN]);

    let seal = (scheme.sealer)(KEY);
    let mut message = Aligned([0; _]);
    let sample = |_| {
        let start = Instant::now();
        for _ in 0..MESSAGES_A_SAMPLE {
            seal(&mut message.0);
        }
        start.elapsed().as_nanos() / MESSAGES_A_SAMPLE
    };
    let end = Instant::now() + TURN;
    (0..).take_while(|&done| done == 0 || Instant::now() < end).map(sample).min().expect("there are samples")
}

/// For one key and one message.
fn stack_bytes(scheme: &Scheme) -> u128 {
    let mut message = vec![0; MESSAGE_LEN + 1000];
    remains_of(|| (scheme.one_message)(KEY, &mut message)).stack.len() as u128
}

/// The fault that `scripts/kernel-calls` looks for.
#[cfg(feature = "planted-call")]
fn planted_call() {
    #[inline(never)]
    fn planted_helper(value: usize) {
        std::hint::black_box(value);
    }
    #[cfg(target_arch = "x86_64")]
    let token = cpu::AesNi::detect();
    #[cfg(target_arch = "aarch64")]
    let token = cpu::ArmAes::detect();
    let count = env::args().count();
    if let Some(token) = token {
        cpu::enter!(token, (0..count).for_each(planted_helper));
    }
}
