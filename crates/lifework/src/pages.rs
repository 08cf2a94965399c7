//! Tables on huge pages. A table that is read at random otherwise misses the cache twice over, once
//! for the page and once for the value.

/// Makes room for `capacity` values in all, or says that the system will not.
pub(crate) fn reserve<T>(values: &mut Vec<T>, capacity: usize) -> bool {
    let reserved = values.try_reserve_exact(capacity.saturating_sub(values.len())).is_ok();
    ask_for_huge_pages(values);
    reserved
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(values: &mut Vec<T>) {
    /// Smaller tables gain less than the fresh pages cost.
    const FEWEST_BYTES: usize = 256 << 20;
    const PAGE: usize = 4096;
    let (start, bytes) = (values.as_mut_ptr().cast::<u8>(), values.capacity() * size_of::<T>());
    if bytes >= FEWEST_BYTES {
        // Advice on only part of the allocation would split its mapping, which then could not grow in place.
        let before = start.addr() % PAGE;
        // SAFETY: this advice changes no contents, and the pages are those of the vector.
        unsafe { libc::madvise(start.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut Vec<T>) {}
