//! Decryption in DAE and DAEAD.

#![no_main]

libfuzzer_sys::fuzz_target!(|case: fuzzing::decrypt::Case| case.check(&["dae", "daead"]));
