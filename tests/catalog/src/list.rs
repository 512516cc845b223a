//! The schemes, a line each.

use crate::{
    Authenticator, Cipher, Entry,
    aead::{Abilities, construct},
};
use masked_aead::aead::KeySizeUser;
use mode::staged::StartInPieces;

/// How a type takes associated data in pieces.
macro_rules! start {
    (first) => {
        |cipher, nonce, pieces| {
            let mut header = cipher.start_in_pieces(nonce);
            pieces.iter().try_for_each(|piece| header.update(piece))?;
            header.finish()
        }
    };
}

macro_rules! add {
    ($can:ident, $type:ty, incremental) => {
        $can.add_incremental()
    };
    ($can:ident, $type:ty, unverified) => {
        $can.add_unverified()
    };
    ($can:ident, $type:ty, threads) => {
        $can.add_threads()
    };
    ($can:ident, $type:ty, reader) => {
        $can.reader = Some((<$type>::BLOCK_LEN, |cipher, nonce, message_len, offset, buffer| {
            cipher.reader(nonce, message_len)?.decrypt_unverified(offset, buffer)
        }))
    };
}

macro_rules! new {
    ($type:ty) => {
        |key, fstr| construct::<$type>(None, key, fstr)
    };
}

/// `family (how it starts) [what it offers] { type = "its name in the vectors", and how it is built; ... }`
macro_rules! aeads {
    ($($family:ident($start:ident) $offers:tt { $($type:ty = $description:literal $(, $new:ident)?;)+ })+) => {
        vec![$($({
            use masked_aead::$family::*;
            let label = (stringify!($type), $description, backend as fn() -> _);
            aeads!(@abilities $type, $start, $offers).entry(label, <$type>::key_size(), new!($type $(, $new)?))
        }),+),+]
    };
    (@abilities $type:ty, $start:ident, [$($offer:ident)*]) => {{
        #[allow(unused_mut, reason = "some types offer nothing more")]
        let mut can = Abilities::<$type>::new(start!($start));
        $(add!(can, $type, $offer);)*
        can
    }};
}

macro_rules! macs {
    ($($family:ident { $($type:ty = $description:literal $(, $new:ident)?;)+ })+) => {
        vec![$($({
            use masked_aead::$family::*;
            crate::mac::entry((stringify!($type), $description, backend), new!($type $(, $new)?))
        }),+),+]
    };
}

/// Every AEAD type that a vector names, and a few more.
pub fn aeads() -> Vec<Entry<dyn Cipher>> {
    aeads! {
        opp_mro(first) [incremental unverified threads reader] {
            Opp4 = "opp 4";
            Opp6 = "opp 6";
        }
        opp_mro(first) [threads] {
            Mro4 = "mro 4";
            Mro6 = "mro 6";
        }
        opp_mro(first) [] {
            Mrs4 = "mrs 4";
            Mrs6 = "mrs 6";
            Mrso4 = "mrso 4";
            Mrso6 = "mrso 6";
        }
    }
}

/// Every MAC type that a vector names.
pub fn macs() -> Vec<Entry<dyn Authenticator>> {
    macs! {
        opp_mro {
            Mro4Mac = "mro-mac 4";
            Mro6Mac = "mro-mac 6";
            Mrs4Mac = "mrs-mac 4";
            Mrs6Mac = "mrs-mac 6";
        }
    }
}
