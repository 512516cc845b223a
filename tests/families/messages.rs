//! What errors and masks print.

use masked_aead::{
    gocb::hazmat::RangeError,
    masking::{Be128, Lfsr1024x64, hazmat::FieldError},
};

#[test]
fn each_error_names_its_cause() {
    let errors: [(&dyn std::error::Error, _); _] = [
        (&RangeError::Misplaced, "block boundaries"),
        (&RangeError::Repeated, "overlaps"),
        (&RangeError::TooManyRuns, "gaps"),
        (&FieldError::NotPrimitive, "not primitive"),
        (&FieldError::Forgeable { k: 214 }, "x^214 + x + 1"),
    ];
    for (error, cause) in errors {
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn masks_do_not_show_in_debug() {
    assert_eq!(format!("{:?}", Be128::from_bytes([7; 16])), "Be128 { .. }");
    assert_eq!(format!("{:?}", Lfsr1024x64::from_words([7; 16])), "Lfsr { .. }");
}
