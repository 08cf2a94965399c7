//! Large buffers on huge pages, which spare the system thousands of faults and the processor its
//! misses in the table of pages.

/// An empty vector with room for `capacity` values. Room that is never written costs no memory.
pub(crate) fn with_capacity<T>(capacity: usize) -> Vec<T> {
    let mut values = Vec::with_capacity(capacity);
    ask_for_huge_pages(&mut values);
    values
}

pub(crate) fn filled<T: Clone>(value: T, length: usize) -> Vec<T> {
    let mut values = with_capacity(length);
    values.resize(length, value);
    values
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(values: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = values.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = (values.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range is inside the vector's allocation, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut Vec<T>) {}
