//! The tweakable cipher under OPP and MRO.

use masked_aead::opp_mro::{
    Error,
    hazmat::{Mem, Tweak},
};
use testkit::reference::pattern;

#[test]
fn against_the_reference() {
    let (mem, plain) = (Mem::<6>::new(&[7; 32], &[1; 16]), <[u8; 128]>::try_from(pattern(128, 0)).unwrap());
    for (i, j, k) in [(1, 0, 0), (0, 1, 0), (0, 0, 1), (77, 2, 1), (1 << 43, 3, 1)] {
        let mut block = plain;
        mem.encrypt(Tweak { i, j, k }, &mut block).unwrap();
        assert_eq!(block[..], testkit::reference::opp_mro::mem(6, &[7; 32], &[1; 16], (i, j, k), &plain));
        mem.decrypt(Tweak { i, j, k }, &mut block).unwrap();
        assert_eq!(block, plain);
    }
}

#[test]
fn a_bad_tweak_is_refused_unchanged() {
    let (mem, mut block) = (Mem::<4>::new(&[7; 32], &[1; 16]), [0; 128]);
    for (i, j, k) in [((1 << 43) + 1, 0, 0), (0, 4, 0), (0, 0, 2)] {
        assert_eq!(mem.encrypt(Tweak { i, j, k }, &mut block), Err(Error));
    }
    assert_eq!((mem.decrypt(Tweak { i: 0, j: 0, k: 0 }, &mut block), block), (Err(Error), [0; 128]));
}
