//! Running generated code. Nothing else in the project does.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::MaybeUninit;

#[cfg(all(target_feature = "simd128", target_os = "unknown"))]
use super::browser::Function;
use super::operand::{MOST_SCRATCH_VECTORS, POINTERS, SCRATCH, SCRATCH_VECTORS};
#[cfg(not(all(target_feature = "simd128", target_os = "unknown")))]
use super::processor::Function;
use super::shapes::Shape;
use crate::circuit::Stencil;
use crate::isa::{InstructionSet, Vector};
use crate::square::Square;

#[cfg(target_arch = "x86_64")]
type Entry = unsafe extern "sysv64" fn(*const [*mut u8; POINTERS + 1]);
#[cfg(not(target_arch = "x86_64"))]
type Entry = unsafe extern "C" fn(*const [*mut u8; POINTERS + 1]);

/// A loop in generated code, for an instruction set that the host has.
#[derive(Debug)]
pub(super) struct Routine {
    function: Function,
    shape: Shape,
    words: usize,
    planes: usize,
}

impl Routine {
    /// Generates a routine, unless there is no back end for the instruction set or the system refuses.
    pub fn new(set: InstructionSet, stencil: &Stencil, shape: Shape) -> Option<Self> {
        let target = set.target()?;
        let function = Function::new(&shape.build(stencil, target), target)?;
        Some(Self { function, shape, words: target.words, planes: stencil.planes() })
    }

    /// Runs along strips of one length: those that are read, and then those that are written.
    #[inline(always)]
    pub fn walk<V: Vector>(&self, strips: &[&[Cell<V>]]) {
        let length = strips[0].len();
        let count = if self.shape == Shape::Rows { 6 } else { 4 };
        assert!(matches!(self.shape, Shape::Rows | Shape::Lines));
        assert!(V::WORDS == self.words && align_of::<V>() == size_of::<V>());
        assert!(strips.len() == count && strips.iter().all(|strip| strip.len() == length));
        let pairs = if self.planes == 1 { length / 2 } else { length / 2 / self.planes };
        // SAFETY: a turn touches the first four places of each strip, and moves on by two. They are aligned
        // vectors of the right size, in cells that may be written.
        unsafe {
            self.call(|strip| strips[strip % count].as_ptr().cast_mut().cast(), pairs.saturating_sub(1))
        }
    }

    /// Writes the next state of a neighbourhood over its first cell.
    #[inline(always)]
    pub fn step_nine<V: Vector>(&self, nine: &mut [V; 9]) {
        assert!(self.shape == Shape::Nine && self.planes == 1);
        assert!(V::WORDS == self.words && align_of::<V>() == size_of::<V>());
        let first = nine.as_mut_ptr();
        // SAFETY: one turn touches nine aligned vectors of the right size.
        unsafe { self.call(|_| first.cast(), 1) }
    }

    /// Advances a square for each plane.
    #[inline(always)]
    pub fn advance<const ROWS: usize>(&self, squares: &mut [Square<ROWS>], generations: u32) {
        assert!(self.shape == Shape::of_square::<ROWS>() && squares.len() == self.planes);
        let squares = squares.as_mut_ptr();
        // SAFETY: the loop touches a square for each plane, and a square is aligned for any vector.
        unsafe { self.call(|_| squares.cast(), generations as usize) }
    }

    /// # Safety
    ///
    /// The pointers have to be valid for all that so many turns of the routine's shape read and write.
    #[inline(always)]
    unsafe fn call(&self, pointer: impl Fn(usize) -> *mut u8, turns: usize) {
        /// Out of line, so that a rule with one plane does not pay for so large a frame.
        #[inline(never)]
        fn apart(work: impl FnOnce()) {
            work();
        }
        match self.planes {
            // SAFETY: the caller's promise is passed on, with the scratch memory that the shape was given.
            1 => unsafe { self.call_with::<{ SCRATCH_VECTORS / 8 }>(pointer, turns) },
            // SAFETY: the caller's promise is passed on, with the most scratch memory that a shape is given.
            _ => apart(move || unsafe { self.call_with::<{ MOST_SCRATCH_VECTORS / 8 }>(pointer, turns) }),
        }
    }

    /// # Safety
    ///
    /// As for [`call`](Self::call), and the routine's scratch vectors have to fit in so many squares.
    #[inline(always)]
    unsafe fn call_with<const SQUARES: usize>(&self, pointer: impl Fn(usize) -> *mut u8, turns: usize) {
        let mut scratch = MaybeUninit::<[Square; SQUARES]>::uninit();
        let scratch = scratch.as_mut_ptr().cast();
        let arguments = std::array::from_fn(|index| match index {
            POINTERS => std::ptr::without_provenance_mut(turns),
            _ if index == usize::from(SCRATCH) => scratch,
            _ => pointer(index),
        });
        if turns > 0 {
            // SAFETY: the address is that of a function of this type, in instructions that the host has. It
            // writes each scratch vector before it reads it, and the allocator uses no more than there are.
            unsafe { std::mem::transmute::<*const u8, Entry>(self.function.address())(&arguments) }
        }
    }
}
