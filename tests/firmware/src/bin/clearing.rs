//! Checks that set-up and drop each clear the stack as deep as the calls before them went.

#![no_std]
#![no_main]

use core::hint::black_box;
use cortex_m_semihosting::hprintln;
use masked_aead_firmware::stack;
use subjects::Subject;

/// No blocks, a partial one, and a long run with a tail.
const LENGTHS: [usize; 3] = [0, 1, LONGEST];
const LONGEST: usize = 4095;
static HEADER: [u8; LONGEST] = [0xa5; LONGEST];

macro_rules! named {
    ($($name:literal)+) => { [$(($name, const { Subject::named($name) })),+] };
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let ours = named!(
        "Aes128Ocb3" "Aes256Ocb3" "Aes128Paead1" "Aes128Daead" "Aes256Daead" "own-cipher" "ready-made-aes"
        "Aes128Gocb1" "Aes128Gocb2" "Opp6" "Mro6" "Mrs6" "Mrso6" "PomdSha256" "Aes128Pauth" "Mro6Mac" "Mrs6Mac"
    );
    let mut all_clear = true;
    for (name, subject) in ours {
        let [set_up, drop] = clears(subject);
        if !(set_up && drop) {
            hprintln!("{}: set-up clears enough: {}, and drop: {}", name, set_up, drop);
            all_clear = false;
        }
    }
    assert!(all_clear);
    // The control: this crate clears no stack.
    assert_eq!(clears(const { Subject::named("ocb3") }), [false; 2]);
    masked_aead_firmware::exit()
}

/// Whether its set-up clears enough, and whether its drop does.
#[inline(never)]
fn clears(subject: Subject) -> [bool; 2] {
    let mut message = [0x5a; LONGEST];
    let mut set_up_clears = false;
    stack::repaint();
    black_box(subject.with_key)(&mut |cipher| {
        set_up_clears = stack::ends_in_zeros();
        stack::repaint();
        for len in LENGTHS {
            let mut tag = cipher.seal(&HEADER[..len], &mut message[..len]);
            // A refusal goes deepest.
            tag[0] ^= 1;
            assert!(!cipher.open(&HEADER[..len], &mut message[..len], &tag));
        }
    });
    [set_up_clears, stack::ends_in_zeros()]
}
