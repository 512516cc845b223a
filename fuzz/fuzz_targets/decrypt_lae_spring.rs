//! Decryption in LAE.

#![no_main]

libfuzzer_sys::fuzz_target!(|case: fuzzing::decrypt::Case| case.check(&["lae1", "lae2", "lae3"]));
