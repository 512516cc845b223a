//! Decryption in OCB3 and GOCB.

#![no_main]

libfuzzer_sys::fuzz_target!(|case: fuzzing::decrypt::Case| case.check(&["ocb3", "gocb1", "gocb2"]));
