//! Decryption in OPP, MRO, MRS and MRSO.

#![no_main]

libfuzzer_sys::fuzz_target!(|case: fuzzing::decrypt::Case| case.check(&["opp", "mro", "mrs", "mrso"]));
