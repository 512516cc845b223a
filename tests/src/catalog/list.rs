//! The schemes, a line each.

use crate::catalog::{
    Authenticator, Cipher, Entry,
    aead::{Abilities, construct},
    instances::*,
};
use masked_aead::{
    aead::{KeySizeUser, consts::*},
    gocb::aes::Aes128,
    opp_mro::hazmat::{MroOver, MrsOver, MrsoOver, OppOver},
    pomd::sha2::{Sha256, Sha512},
};
use mode::staged::{Start, StartInPieces};

/// How a type takes associated data in pieces.
macro_rules! start {
    (first) => {
        |cipher, nonce, pieces| {
            let mut header = cipher.start_in_pieces(nonce);
            pieces.iter().try_for_each(|piece| header.update(piece))?;
            header.finish()
        }
    };
    (length_first) => {
        |cipher, nonce, pieces| {
            let mut header =
                cipher.start_with_length(nonce, pieces.iter().map(|piece| piece.len() as u64).sum())?;
            pieces.iter().try_for_each(|piece| header.update(piece))?;
            header.finish()
        }
    };
    (beside) => {
        |cipher, nonce, pieces| cipher.start_with_pieces(nonce, pieces)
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
    ($can:ident, $type:ty, headers) => {
        $can.headers = Some((<$type>::encrypt_with_headers, <$type>::decrypt_with_headers))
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
    ($type:ty, fstr) => {
        |key, fstr| construct::<$type>(Some(<$type>::with_fstr), key, fstr)
    };
    ($type:ty, own_lfsr) => {
        |key, _| <$type>::with_lfsr(key.try_into().unwrap(), *OWN_LFSR)
    };
    ($type:ty, own_field) => {
        |key, _| <$type>::with_field(key.try_into().unwrap(), &[0; 16], Proven::proof())
    };
}

/// `family::its back end(how it starts) [what it offers] { type = "its name in the vectors", and how it is built; ... }`
macro_rules! aeads {
    ($($family:ident::$backend:ident($start:ident) $offers:tt { $($type:ty = $description:literal $(, $new:ident)?;)+ })+) => {
        vec![$($({
            #[allow(unused_imports, reason = "an instance's types come from elsewhere")]
            use masked_aead::$family::*;
            let label = (stringify!($type), $description, $backend as fn() -> _);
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
            crate::catalog::mac::entry((stringify!($type), $description, backend), new!($type $(, $new)?))
        }),+),+]
    };
}

/// Every AEAD type that a vector names, and a few more.
pub fn aeads() -> Vec<Entry<dyn Cipher>> {
    aeads_with_named_kernels().into_iter().chain(other_fields::aeads()).collect()
}

/// Every MAC type that a vector names.
pub fn macs() -> Vec<Entry<dyn Authenticator>> {
    macs_with_named_kernels().into_iter().chain(other_fields::macs()).collect()
}

fn aeads_with_named_kernels() -> Vec<Entry<dyn Cipher>> {
    aeads! {
        opp_mro::backend(first) [incremental unverified threads reader] {
            Opp4 = "opp 4";
            Opp6 = "opp 6";
            Opp<4, U16> = "opp 4";
            Opp<4, U24> = "opp 4";
            Opp<6, U16> = "opp 6";
            Opp<6, U24> = "opp 6";
        }
        opp_mro::backend(first) [threads] {
            Mro4 = "mro 4";
            Mro6 = "mro 6";
        }
        opp_mro::backend(first) [] {
            Mrs4 = "mrs 4";
            Mrs6 = "mrs 6";
            Mrso4 = "mrso 4";
            Mrso6 = "mrso 6";
        }
        opp_mro::plain_backend(first) [incremental threads] {
            OppOver<KeccakF800> = "opp keccak-f800 800/32 example", own_lfsr;
        }
        opp_mro::plain_backend(first) [threads] {
            MroOver<KeccakF800> = "mro keccak-f800 800/32 example", own_lfsr;
        }
        opp_mro::plain_backend(first) [] {
            MrsOver<KeccakF800> = "mrs keccak-f800 800/32 example", own_lfsr;
            MrsoOver<KeccakF800> = "mrso keccak-f800 800/32 example", own_lfsr;
        }
        gocb::backend(first) [incremental unverified threads reader] {
            Aes128Ocb3 = "ocb3";
            Aes192Ocb3 = "ocb3";
            Aes256Ocb3 = "ocb3";
            Ocb3<Aes128, U12, U8> = "ocb3";
            Ocb3<Aes128, U12, U12> = "ocb3";
            Ocb3<Aes128, U12, U13> = "ocb3";
            Ocb3<Aes128, U6> = "ocb3";
            Ocb3<Aes128, U7> = "ocb3";
            Ocb3<Aes128, U8> = "ocb3";
            Ocb3<Aes128, U9> = "ocb3";
            Ocb3<Aes128, U10> = "ocb3";
            Ocb3<Aes128, U11> = "ocb3";
            Ocb3<Aes128, U13> = "ocb3";
            Ocb3<Aes128, U14> = "ocb3";
            Ocb3<Aes128, U15> = "ocb3";
            Aes128Gocb1 = "gocb1";
            Aes192Gocb1 = "gocb1";
            Aes256Gocb1 = "gocb1";
            Gocb1<Aes128, U8> = "gocb1";
            Gocb1<Aes128, U12> = "gocb1";
            Gocb1<Aes128, U13> = "gocb1";
            Aes128Gocb2 = "gocb2";
            Aes192Gocb2 = "gocb2";
            Aes256Gocb2 = "gocb2";
            Gocb2<Aes128, U8> = "gocb2";
            Gocb2<Aes128, U12> = "gocb2";
            Gocb2<Aes128, U13> = "gocb2";
        }
        pae::backend(first) [incremental threads headers] {
            Aes128Paead1 = "paead1 Type0", fstr;
            Aes192Paead1 = "paead1 Type0", fstr;
            Aes256Paead1 = "paead1 Type0", fstr;
            Paead1<Aes128, U8> = "paead1 Type0";
            Paead1<Aes128, U12> = "paead1 Type0";
            Aes128Paead2 = "paead2 Type0", fstr;
            Aes192Paead2 = "paead2 Type0", fstr;
            Aes256Paead2 = "paead2 Type0", fstr;
            Paead2<Aes128, U8> = "paead2 Type0";
            Paead2<Aes128, U12> = "paead2 Type0";
        }
        dae::backend(first) [threads] {
            Aes128Dae = "dae Type0", fstr;
            Aes192Dae = "dae Type0", fstr;
            Aes256Dae = "dae Type0", fstr;
        }
        dae::backend(first) [threads headers] {
            Aes128Daead = "daead Type0", fstr;
            Aes192Daead = "daead Type0", fstr;
            Aes256Daead = "daead Type0", fstr;
            Daead<Aes128, U0> = "daead Type0";
            Daead<Aes128, U12> = "daead Type0";
        }
        pomd::backend(beside) [incremental unverified] {
            PomdSha256 = "pomd-sha256";
            Pomd<Sha256, U12, U16> = "pomd-sha256";
            Pomd<Sha256, U13, U8> = "pomd-sha256";
            Pomd<Sha256, U31, U32> = "pomd-sha256";
        }
        pomd::backend_sha512(beside) [incremental unverified] {
            PomdSha512 = "pomd-sha512";
            Pomd<Sha512, U12, U16> = "pomd-sha512";
            Pomd<Sha512, U13, U8> = "pomd-sha512";
            Pomd<Sha512, U63, U64> = "pomd-sha512";
        }
        lae_spring::backend(length_first) [incremental] {
            Lae1 = "lae1";
            Lae1With<U12> = "lae1";
            Lae3 = "lae3";
            Lae3With<U12> = "lae3";
        }
        lae_spring::backend(length_first) [incremental threads] {
            Lae2 = "lae2";
            Lae2With<U12> = "lae2";
        }
    }
}

fn macs_with_named_kernels() -> Vec<Entry<dyn Authenticator>> {
    macs! {
        opp_mro {
            Mro4Mac = "mro-mac 4";
            Mro6Mac = "mro-mac 6";
            Mrs4Mac = "mrs-mac 4";
            Mrs6Mac = "mrs-mac 6";
        }
        pae {
            Aes128Pauth = "pauth Type0", fstr;
            Aes192Pauth = "pauth Type0", fstr;
            Aes256Pauth = "pauth Type0", fstr;
        }
        lae_spring {
            Lae1Mac = "lae1-mac";
        }
    }
}

/// The types whose kernels are compiled here, and take most of this crate's time to build.
#[cfg(feature = "thorough")]
mod other_fields {
    use super::*;
    use crate::catalog::fields::*;

    pub fn aeads() -> Vec<Entry<dyn Cipher>> {
        aeads! {
            opp_mro::plain_backend(first) [incremental threads] {
                OppOver<KeccakF1600> = "opp keccak-f1600 1600/64a";
            }
            opp_mro::plain_backend(first) [threads] {
                MroOver<KeccakF1600> = "mro keccak-f1600 1600/64a";
            }
            opp_mro::plain_backend(first) [] {
                MrsOver<KeccakF1600> = "mrs keccak-f1600 1600/64a";
                MrsoOver<KeccakF1600> = "mrso keccak-f1600 1600/64a";
            }
            pae::backend(first) [incremental threads headers] {
                Paead1<Aes128, U16, Type1> = "paead1 Type1", fstr;
                Paead1<Aes128, U16, Type2> = "paead1 Type2", fstr;
                Paead1<Aes128, U16, Type3> = "paead1 Type3", fstr;
                Paead1<Aes128, U16, Type4> = "paead1 Type4", fstr;
                Paead2<Aes128, U16, Type1> = "paead2 Type1", fstr;
                Paead2<Aes128, U16, Type2> = "paead2 Type2", fstr;
                Paead2<Aes128, U16, Type3> = "paead2 Type3", fstr;
                Paead2<Aes128, U16, Type4> = "paead2 Type4", fstr;
                Paead1<Aes128, U16, Dense> = "paead1 1,1,c2000000000000000000000000000000", own_field;
            }
            dae::backend(first) [threads] {
                Dae<Aes128, Type1> = "dae Type1";
                Dae<Aes128, Type2> = "dae Type2";
                Dae<Aes128, Type3> = "dae Type3";
                Dae<Aes128, Type4> = "dae Type4";
            }
            dae::backend(first) [threads headers] {
                Daead<Aes128, U16, Type1> = "daead Type1", fstr;
                Daead<Aes128, U16, Type2> = "daead Type2", fstr;
                Daead<Aes128, U16, Type3> = "daead Type3", fstr;
                Daead<Aes128, U16, Type4> = "daead Type4", fstr;
            }
        }
    }

    pub fn macs() -> Vec<Entry<dyn Authenticator>> {
        macs! {
            pae {
                Pauth<Aes128, Type1> = "pauth Type1";
                Pauth<Aes128, Type2> = "pauth Type2";
                Pauth<Aes128, Type3> = "pauth Type3";
                Pauth<Aes128, Type4> = "pauth Type4";
                Pauth<Aes128, Sparse> = "pauth 1,1,28000004", own_field;
            }
        }
    }
}

#[cfg(not(feature = "thorough"))]
mod other_fields {
    pub use std::iter::{empty as aeads, empty as macs};
}
