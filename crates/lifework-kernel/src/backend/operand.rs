//! Where a loop's vectors are, and the ways in which one is moved within itself.

pub(super) type Register = u8;

/// A routine is given this many pointers, and then the number of turns that its loop makes.
pub(super) const POINTERS: usize = 7;
/// The pointer to memory of the routine's own, and the vectors there for one plane and for more.
pub(super) const SCRATCH: u8 = POINTERS as u8 - 1;
pub(super) const SCRATCH_VECTORS: usize = 120;
pub(super) const MOST_SCRATCH_VECTORS: usize = 504;

/// The place of a vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub pointer: u8,
    /// The distance from the pointer, in vectors.
    pub offset: u16,
}

impl Address {
    /// Whether two addresses may be one. The caller's pointers are equal or far apart, and never scratch.
    pub fn may_be(self, other: Self) -> bool {
        self.offset == other.offset && (self.pointer == SCRATCH) == (other.pointer == SCRATCH)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Register(Register),
    Memory(Address),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Unary {
    /// Shifts each word by a place towards its high bits.
    ShiftUp,
    ShiftDown,
    /// Each word takes the one before it, and the first takes the last.
    FromAbove,
    FromBelow,
}
