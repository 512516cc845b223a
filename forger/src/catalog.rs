//! The schemes that are searched: those that we ship, and the controls, which the search must break.

use crate::{
    masks::Field,
    scheme::{Fault, Mode, Pae, Rounds, Scheme},
};

/// The default fStr.
const FSTR: [u8; 16] = [0; 16];
const TYPE0: Pae = Pae { field: Field::of::<masking::Type0>(), fstr: FSTR };

/// The primitive is ideal, so any number of rounds stands for all.
const ROUNDS: Rounds = Rounds::Four;

/// The specified schemes that the method fits, with their names.
pub fn shipped() -> Vec<(String, Scheme)> {
    let modes = [
        ("OPP", Mode::Opp(ROUNDS)),
        ("MRO", Mode::Mro(ROUNDS)),
        ("MRSO", Mode::Mrso(ROUNDS)),
        ("OCB3", Mode::Ocb3),
        ("GOCB A1", Mode::Gocb1),
        ("GOCB A2", Mode::Gocb2),
        ("p-OMD SHA-256", Mode::PomdSha256),
        ("p-OMD SHA-512", Mode::PomdSha512),
        ("LAE1", Mode::Lae1),
        ("LAE1 MAC", Mode::Lae1Mac),
        ("LAE3", Mode::Lae3),
    ];
    let mut schemes = Vec::from(modes.map(|(name, mode)| (name.into(), Scheme::new(mode))));
    for (field_name, field) in Field::NAMED {
        let pae = Pae { field, fstr: FSTR };
        let modes = [
            ("PAuth", Mode::Pauth(pae)),
            ("PAEAD1", Mode::Paead1(pae)),
            ("PAEAD2", Mode::Paead2(pae)),
            ("DAE", Mode::Dae(pae)),
        ];
        schemes.extend(modes.map(|(name, mode)| (format!("{name} {field_name}"), Scheme::new(mode))));
    }
    schemes
}

/// The five schemes as printed, OCB2, and the planted faults, with their names.
pub fn controls() -> Vec<(String, Scheme)> {
    use Fault::*;
    let controls = [
        ("OPP, as printed", Mode::Opp(ROUNDS), Some(AsPrinted)),
        ("GOCB A1, as printed", Mode::Gocb1, Some(AsPrinted)),
        ("LAE1, as printed", Mode::Lae1, Some(AsPrinted)),
        ("LAE3, as printed", Mode::Lae3, Some(AsPrinted)),
        ("PAE1, weak field", Mode::Paead1(Pae { field: Field::WEAK, fstr: FSTR }), None),
        ("OCB2", Mode::Ocb2, None),
        ("OPP, shared mask", Mode::Opp(ROUNDS), Some(SharedMask)),
        ("MRO, missing length", Mode::Mro(ROUNDS), Some(MissingLength)),
        ("MRSO, missing length", Mode::Mrso(ROUNDS), Some(MissingLength)),
        ("OCB3, missing nonce", Mode::Ocb3, Some(MissingNonce)),
        ("GOCB A1, shared mask", Mode::Gocb1, Some(SharedMask)),
        ("GOCB A2, shared mask", Mode::Gocb2, Some(SharedMask)),
        ("p-OMD, unmarked padding", Mode::PomdSha256, Some(UnmarkedPadding)),
        ("LAE1, missing nonce", Mode::Lae1, Some(MissingNonce)),
        ("LAE3, missing length", Mode::Lae3, Some(MissingLength)),
        ("LAE3, shared mask", Mode::Lae3, Some(SharedMask)),
        ("PAuth, shared mask", Mode::Pauth(TYPE0), Some(SharedMask)),
        ("PAEAD1, missing length", Mode::Paead1(TYPE0), Some(MissingLength)),
        ("PAEAD2, missing length", Mode::Paead2(TYPE0), Some(MissingLength)),
        ("DAE, shared mask", Mode::Dae(TYPE0), Some(SharedMask)),
    ];
    controls.map(|(name, mode, fault)| (name.into(), Scheme { fault, ..Scheme::new(mode) })).into()
}
