//! Files that were once sealed must open for ever. Never regenerate those in `tests/sealed`.

use crate::support::*;
use aead::{KeyInit, Payload};
use chunked::{Aes256Daead, Aes256Ocb3, Chunked, Mro6, Opp6, Suite};
use std::fs;
use storage::Scheme;
use vault::format::Layout;

const V1_LEN: usize = 2500;
const V2_LEN: usize = 17_000;

#[test]
fn committed_files_still_open() {
    for (version, len, schemes) in
        [(1, V1_LEN, &vault::format::v1::header::SCHEMES[..]), (2, V2_LEN, Scheme::ALL)]
    {
        for &scheme in schemes {
            let file = fs::read(format!("tests/sealed/v{version}-{}.vault", scheme.name())).unwrap();
            assert_eq!(file[8..10], [version, scheme as u8]);
            assert_eq!(open(&file).unwrap(), plaintext(len));
            assert_eq!(read_at(&file, 2000, 100).unwrap(), &plaintext(len)[2000..2100]);
            assert_eq!(open(&rekey(&file, &key(), None).unwrap()).unwrap(), plaintext(len));
        }
    }
}

#[test]
fn version_2_has_the_documented_layout() {
    fn check<S: Suite>(scheme: Scheme, prefix: &[u8]) {
        let file = seal(Layout::V2, scheme, V2_LEN);
        let message = Payload { msg: file.strip_prefix(prefix).unwrap(), aad: prefix };
        let cipher = Chunked::<S>::new_from_slice(key().bytes().next().unwrap()).unwrap();
        assert_eq!(cipher.decrypt(message).unwrap(), plaintext(V2_LEN));
    }
    check::<Aes256Ocb3>(Scheme::Ocb3, b"MAEVAULT\x02\x01");
    check::<Opp6>(Scheme::Opp6, b"MAEVAULT\x02\x02");
    check::<Mro6>(Scheme::Mro6, b"MAEVAULT\x02\x03");
    check::<Aes256Daead>(Scheme::Daead, b"MAEVAULT\x02\x04");
}

#[test]
fn what_the_python_package_of_0_1_wrote_opens() {
    for scheme in Scheme::ALL {
        let file = fs::read(format!("tests/sealed/python-{scheme}.sealed")).unwrap();
        assert_eq!(open(&file).unwrap(), plaintext(V2_LEN));
    }
}
