//! Asking the system for pages, and giving them back.

/// Makes room for `needed` values and if possible `ample`, or says that the system will not.
/// Room that is never written costs nothing but addresses.
///
/// A large table goes on huge pages. Read at random, it would otherwise miss the cache twice over,
/// once for the page and once for the value.
pub(crate) fn reserve<T>(values: &mut Vec<T>, needed: usize, ample: usize) -> bool {
    /// Smaller tables gain less than the fresh pages cost, and leave too little behind to matter.
    const FEWEST_HUGE_BYTES: usize = 2 << 20;
    const FEWEST_RELEASED_BYTES: usize = 2 << 20;
    let mut capacities = [ample, ample.min(2 * needed), needed].into_iter();
    let is_reserved =
        capacities.any(|capacity| values.try_reserve_exact(capacity.saturating_sub(values.len())).is_ok());
    if needed * size_of::<T>() >= FEWEST_RELEASED_BYTES {
        release_freed();
    }
    if is_reserved && needed * size_of::<T>() >= FEWEST_HUGE_BYTES {
        system::ask_for_huge_pages(values);
    }
    is_reserved
}

pub(crate) use system::{limit_arenas, release_freed, release_past};

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod system {
    fn page_bytes() -> usize {
        // SAFETY: this only reads a setting.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
    }

    pub fn ask_for_huge_pages<T>(values: &mut Vec<T>) {
        let (start, bytes) = (values.as_mut_ptr().cast::<u8>(), values.capacity() * size_of::<T>());
        // Advice on only part of the allocation would split its mapping, which then could not grow in place.
        let before = start.addr() % page_bytes();
        // SAFETY: this advice changes no contents, and the pages are those of the vector.
        unsafe { libc::madvise(start.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE) };
    }

    /// Gives back the pages past room for `kept` values. Shrinking might copy them, and hold them twice.
    pub fn release_past<T>(values: &mut Vec<T>, kept: usize) {
        let spare = kept.saturating_sub(values.len());
        let Some(unused) = values.spare_capacity_mut().get_mut(spare..) else { return };
        let (start, page) = (unused.as_mut_ptr().cast::<u8>(), page_bytes());
        let skipped = start.addr().next_multiple_of(page) - start.addr();
        let bytes = size_of_val(unused).saturating_sub(skipped) / page * page;
        // SAFETY: these whole pages lie inside the vector's spare room, whose contents mean nothing.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), bytes, libc::MADV_DONTNEED) };
    }

    /// The GNU allocator keeps small blocks that are freed, though it cannot make large ones of them.
    pub fn release_freed() {
        #[cfg(target_env = "gnu")]
        // SAFETY: this has no preconditions, and touches no block that is in use.
        unsafe {
            libc::malloc_trim(0);
        }
    }

    #[cfg_attr(not(target_env = "gnu"), expect(unused_variables))]
    pub fn limit_arenas(most: u64) {
        #[cfg(target_env = "gnu")]
        // SAFETY: this only changes a setting, under the allocator's lock.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, most.try_into().unwrap_or(libc::c_int::MAX));
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn ask_for_huge_pages<T>(_: &mut [T]) {}

    pub fn release_past<T>(values: &mut Vec<T>, kept: usize) {
        values.shrink_to(kept);
    }

    pub fn release_freed() {}

    pub fn limit_arenas(_: u64) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releasing_spare_room_keeps_every_value() {
        for length in [0, 1, 1023, 1024, 1025, 5000] {
            let mut values = Vec::from_iter(1..=100_000u32);
            values.truncate(length);
            release_past(&mut values, length / 2);
            assert!(values.into_iter().eq(1..=length as u32));
        }
    }
}
