//! Machine code for the processor that this runs on.
//!
//! [`allocate`] turns a loop into [instructions](instruction), [`verify`] checks those, and [`x86`] or [`arm`]
//! encodes them. The pages are written, and only then made executable and no longer writable.

pub(super) mod allocate;
pub(super) mod arm;
pub(super) mod instruction;
mod verify;
pub(super) mod x86;

use memmap2::{Mmap, MmapMut};

use super::shapes::Loop;
use crate::isa::Target;

/// A loop in executable pages, which are unmapped on drop.
#[derive(Debug)]
pub(super) struct Function(pub Mmap);

impl Function {
    /// Generates the code, unless the loop is too large or the system refuses.
    pub fn new(shape: &Loop, target: Target) -> Option<Self> {
        let listing = allocate::allocate(shape, target)?;
        let code = if cfg!(target_arch = "x86_64") {
            x86::encode(&listing, target.words)
        } else {
            arm::encode(&listing)
        };
        let mut pages = MmapMut::map_anon(code.len()).ok()?;
        pages.copy_from_slice(&code);
        let pages = pages.make_exec().ok()?;
        reaches_instruction_cache(&pages).then_some(Self(pages))
    }

    #[inline(always)]
    pub fn address(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

/// Makes the processor see code that has just been written, if that can be done. x86 always sees it.
#[allow(unsafe_code)]
fn reaches_instruction_cache(_code: &[u8]) -> bool {
    #[cfg(all(target_arch = "aarch64", any(target_os = "linux", target_os = "macos", windows)))]
    // SAFETY: the range is mapped.
    return unsafe { clear_cache::clear_cache(_code.as_ptr_range().start, _code.as_ptr_range().end) };
    #[cfg(not(all(target_arch = "aarch64", any(target_os = "linux", target_os = "macos", windows))))]
    cfg!(target_arch = "x86_64")
}
