//! Telling whether a text is as it was.

use sha2::{Digest, Sha256};

/// The SHA-256 digest of a text, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
