//! Prints a figure for each scheme, under the profile that built it: `dependent speed|stack`.
//! `dependent seal SCHEME LENGTH` only seals one message, for `scripts/arm-estimates` to watch.

use dependent::{Case, KEY_LEN, Setup, memory::remains_of, subjects};
use masked_aead::{aead::AeadInOut, dae::*, gocb::*, lae_spring::*, opp_mro::*, pae::*, pomd::*};
use std::{
    env,
    hint::black_box,
    time::{Duration, Instant},
};

const MESSAGE_LEN: usize = 16 << 10;

fn main() {
    let figure = env::args().nth(1);
    macro_rules! print_each {
        ($($type:ident)+) => {$(
            let value = match figure.as_deref() {
                Some("speed") => nanoseconds::<$type>(),
                Some("stack") => stack_bytes(stringify!($type)),
                Some("seal") => seal_if_named::<$type>(stringify!($type)),
                _ => panic!("say `speed`, `stack` or `seal`"),
            };
            println!("{} {value}", stringify!($type));
        )+};
    }
    print_each!(Aes128Ocb3 Aes128Gocb2 Aes128Paead1 Aes128Daead Opp6 Mro6 Mrs6 PomdSha256 PomdSha512 Lae1 Lae2 Lae3);
}

/// The time to seal one message: the least of several samples, since noise only adds.
#[inline(never)]
fn nanoseconds<S: AeadInOut + masked_aead::aead::KeyInit>() -> u128 {
    const TURN: Duration = Duration::from_millis(10);
    const MESSAGES_A_SAMPLE: u128 = 20;
    #[repr(align(64))]
    struct Aligned([u8; MESSAGE_LEN]);

    let cipher = S::new(&Default::default());
    let mut message = Aligned([0; _]);
    let sample = |_| {
        let start = Instant::now();
        for _ in 0..MESSAGES_A_SAMPLE {
            black_box(
                cipher.encrypt_inout_detached(&Default::default(), &[], (&mut message.0[..]).into()).unwrap(),
            );
        }
        start.elapsed().as_nanos() / MESSAGES_A_SAMPLE
    };
    let end = Instant::now() + TURN;
    (0..).take_while(|&done| done == 0 || Instant::now() < end).map(sample).min().expect("there are samples")
}

/// Returns the bytes that it sealed.
#[inline(never)]
fn seal_if_named<S: AeadInOut + masked_aead::aead::KeyInit>(name: &str) -> u128 {
    if env::args().nth(2).as_deref() != Some(name) {
        return 0;
    }
    let mut message = vec![0; env::args().nth(3).and_then(|len| len.parse().ok()).expect("give a length")];
    let cipher = S::new(&Default::default());
    black_box(cipher.encrypt_inout_detached(&Default::default(), &[], (&mut message[..]).into()).unwrap());
    message.len() as u128
}

/// For one key and one message.
fn stack_bytes(name: &str) -> u128 {
    let subject = subjects().into_iter().find(|subject| subject.name == name).expect("it is listed");
    let key = dependent::scrambled(KEY_LEN, 7);
    let mut cases = [Case::new(0, vec![0; MESSAGE_LEN + 1000])];
    remains_of(1 << 20, || (subject.run)(&key, Setup::New, &mut cases)).stack.len() as u128
}
