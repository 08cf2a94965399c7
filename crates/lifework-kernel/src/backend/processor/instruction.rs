//! The few vector instructions that loops are made of, before they are encoded for a processor.

use crate::backend::operand::{Address, Operand, Register, Unary};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::backend) enum Binary {
    And,
    Or,
    Xor,
    /// The second operand, and the complement of the first.
    NotAnd,
}

/// A vector instruction. The register that is written comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::backend) enum Instruction {
    Copy(Register, Operand),
    Store(Address, Register),
    Ones(Register),
    Unary(Unary, Register, Register),
    Binary(Binary, Register, Register, Operand),
    /// The first register is read too. The result is bit `4 * first + 2 * second + third` of the table.
    Ternary(u8, Register, Register, Operand),
}

/// A loop that makes at least one turn.
#[derive(Debug)]
pub(in crate::backend) struct Listing {
    pub before: Vec<Instruction>,
    pub body: Vec<Instruction>,
    /// The vectors by which all pointers but the scratch one move on after each turn.
    pub stride: u16,
    pub after: Vec<Instruction>,
}
