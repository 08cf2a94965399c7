//! Asking the system for pages, and giving them back.

/// Makes room for `needed` values and if possible `ample`, or says that the system will not.
/// Room that is never written costs nothing but addresses, so more is taken unless those are `scarce`.
pub(crate) fn reserve<T>(values: &mut Vec<T>, needed: usize, ample: usize, scarce: bool) -> bool {
    /// A smaller table is not worth addresses of its own, of which a larger one gets at least `ROOMY`.
    const FEWEST_BYTES: usize = 128 << 10;
    const ROOMY: usize = 32 << 20;
    /// Smaller tables leave too little behind to matter.
    const FEWEST_RELEASED_BYTES: usize = 16 << 20;
    let bytes = needed * size_of::<T>();
    // Growing in place spares fresh pages, which cost a short run a sixth of its time.
    let is_roomy = cfg!(target_os = "linux") && bytes >= FEWEST_BYTES && !scarce;
    let mut capacities =
        [ample.max(usize::from(is_roomy) * ROOMY / size_of::<T>()), ample.min(2 * needed), needed]
            .into_iter();
    let is_reserved =
        capacities.any(|capacity| values.try_reserve_exact(capacity.saturating_sub(values.len())).is_ok());
    if bytes >= FEWEST_RELEASED_BYTES || !is_roomy && bytes >= FEWEST_RELEASED_BYTES / 8 {
        release_freed();
    }
    is_reserved
}

/// Gets the pages for `more` values that a table has room for, in one call and not in a fault each.
///
/// A large table goes on huge pages, which cost a tenth as much. Read at random, it would otherwise miss the cache
/// twice over, once for the page and once for the value.
pub(super) fn prepare<T>(values: &mut Vec<T>, more: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    const FEWEST_BYTES: usize = 32 << 10;
    let [before, after] = [values.len(), values.len() + more].map(|length| length * size_of::<T>());
    // What was freed after reading the pattern would otherwise be held beside the table for the whole run.
    if (before + 1..=after).contains(&HUGE_PAGE) && before > 0 {
        release_freed();
    }
    // The last huge page is partly wasted, so a growing table waits until that is a small share of it. One that is
    // filled at once is advised on only that part, which splits the mapping, so that it could not grow in place.
    let (fewest, count) = if before == 0 { (HUGE_PAGE, more) } else { (4 * HUGE_PAGE, values.capacity()) };
    if after >= fewest {
        system::ask_for_huge_pages(values, count);
    }
    if after - before >= FEWEST_BYTES && after <= fewest + HUGE_PAGE {
        system::populate(values, more);
    }
}

pub(crate) use system::{limit_arenas, release_freed, release_past};

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod system {
    use std::ops::Range;

    fn page_bytes() -> usize {
        // SAFETY: this only reads a setting.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
    }

    pub fn ask_for_huge_pages<T>(values: &mut Vec<T>, count: usize) {
        advise(values, 0..count, libc::MADV_HUGEPAGE);
    }

    pub fn populate<T>(values: &mut Vec<T>, more: usize) {
        advise(values, values.len()..values.len() + more, libc::MADV_POPULATE_WRITE);
    }

    /// Gives advice that changes no contents, on the pages of some of a vector's room.
    fn advise<T>(values: &mut Vec<T>, places: Range<usize>, advice: libc::c_int) {
        let start = values.as_mut_ptr().wrapping_add(places.start).cast::<u8>();
        let (before, bytes) = (
            start.addr() % page_bytes(),
            (places.start..places.end.min(values.capacity())).len() * size_of::<T>(),
        );
        // SAFETY: the advice changes no contents, and the pages are those of the vector.
        unsafe { libc::madvise(start.wrapping_sub(before).cast(), before + bytes, advice) };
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
    pub fn ask_for_huge_pages<T>(_: &mut [T], _: usize) {}

    pub fn populate<T>(_: &mut [T], _: usize) {}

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
