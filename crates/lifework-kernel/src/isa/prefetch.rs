//! Asking for memory before it is needed.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

/// Hints that `place`, which need not be valid, will be read soon.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every 64-bit ARM processor has this instruction, and it never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) place, options(nostack, readonly, preserves_flags));
    }
    let _ = place;
}

/// Starts to bring in the first and the last byte of a value that will be needed soon.
///
/// WebAssembly has no hint, so there they are read. Nothing waits for them, and so the misses of a short loop
/// still overlap.
#[inline(always)]
pub fn preload<T>(values: &[T], index: usize) {
    let first = values.as_ptr().wrapping_add(index).cast::<MaybeUninit<u8>>();
    for byte in [first, first.wrapping_add(size_of::<T>() - 1)] {
        prefetch(byte);
        if cfg!(target_family = "wasm") && index < values.len() {
            // SAFETY: the byte is one of the slice's, and it need not be initialised.
            unsafe { byte.read_volatile() };
        }
    }
}
