//! Decryption in p-OMD.

#![no_main]

libfuzzer_sys::fuzz_target!(|case: fuzzing::decrypt::Case| case.check(&["pomd-sha256", "pomd-sha512"]));
