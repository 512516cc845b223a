//! Decryption in PAEAD.

#![no_main]

libfuzzer_sys::fuzz_target!(|case: fuzzing::decrypt::Case| case.check(&["paead1", "paead2"]));
