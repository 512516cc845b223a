//! The LFSRs of table 1 in the OPP paper (section 3.4), in its order.
//!
//! The specification says how its shifts and rotations are read.

use crate::lfsr::{
    Feedback,
    Tap::{self, And, Rotl, Shl, Shr, Word},
};

/// Each row gives a private marker type for its feedback, and a public alias of the same name for its LFSR.
macro_rules! rows {
    ($($name:ident: [$word:ty; $words:literal] = $($tap:expr),+;)*) => {
        $(
            #[derive(Debug)]
            pub struct $name;

            impl Feedback for $name {
                const TAPS: &'static [Tap] = &[$($tap),+];
            }
        )*

        pub mod aliases {
            $(
                #[doc = concat!("The feedback `", stringify!($($tap)^+), "` on ", $words, " words.")]
                pub type $name = crate::Lfsr<$word, $words, super::$name>;
            )*
        }
    };
}

rows! {
    Lfsr128x8: [u8; 16] = Rotl(0, 1), Shr(9, 1), Shl(10, 1);
    Lfsr128x32a: [u32; 4] = Rotl(0, 1), And(1, 31), And(2, 127);
    Lfsr128x32b: [u32; 4] = Rotl(0, 5), Word(1), Shl(1, 13);
    Lfsr128x64: [u64; 2] = Rotl(0, 11), Word(1), Shl(1, 13);
    Lfsr256x32: [u32; 8] = Rotl(0, 17), Word(5), Shr(5, 13);
    Lfsr256x64: [u64; 4] = Rotl(0, 3), Shr(3, 5);
    Lfsr512x32: [u32; 16] = Rotl(0, 5), Shr(3, 7);
    Lfsr512x64: [u64; 8] = Rotl(0, 29), Shl(1, 9);
    Lfsr800x32: [u32; 25] = Rotl(0, 25), Word(21), Shr(21, 13);
    Lfsr1024x8: [u8; 128] = Rotl(0, 1), Word(125), Shr(125, 5);
    Lfsr1024x64: [u64; 16] = Rotl(0, 53), Shl(5, 13);
    Lfsr1600x32: [u32; 50] = Rotl(0, 3), Shr(23, 3);
    Lfsr1600x64a: [u64; 25] = Rotl(0, 55), Word(21), Shl(21, 21);
    Lfsr1600x64b: [u64; 25] = Rotl(0, 15), Word(23), Shl(23, 23);
}
