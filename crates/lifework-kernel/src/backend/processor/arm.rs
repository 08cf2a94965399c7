//! Machine code for 64-bit ARM, with NEON.

use super::instruction::{Binary, Instruction, Listing};
use crate::backend::operand::{Address, Operand, POINTERS, Register, SCRATCH, Unary};
use crate::circuit::{A, B, C};

/// x0 points to the arguments. The pointers go in x1 onwards, and the turns left after them.
const TURNS: u32 = 1 + POINTERS as u32;
const STACK: u32 = 31;

pub(in crate::backend) fn encode(listing: &Listing) -> Vec<u8> {
    // The low halves of v8 to v15 belong to the caller, so they are kept on the stack in pairs.
    let pairs = |opcode: u32| {
        (0..4).map(move |pair| opcode | (2 * pair) << 15 | (9 + 2 * pair) << 10 | STACK << 5 | (8 + 2 * pair))
    };
    let immediate =
        |opcode: u32, register: u32, amount: u32| opcode | amount << 10 | register << 5 | register;
    let (add, subtract, subtract_and_test) = (0x9100_0000, 0xd100_0000, 0xf100_0000);
    let mut code = vec![immediate(subtract, STACK, 64)];
    // stp, and then ldr for each argument
    code.extend(pairs(0x6d00_0000));
    code.extend((0..TURNS).map(|argument| 0xf940_0000 | argument << 10 | (1 + argument)));
    code.extend(listing.before.iter().map(word));
    let top = code.len();
    code.extend(listing.body.iter().map(word));
    let moving = (1..=SCRATCH.into()).filter(|_| listing.stride > 0);
    code.extend(moving.map(|pointer| immediate(add, pointer, 16 * u32::from(listing.stride))));
    code.push(immediate(subtract_and_test, TURNS, 1));
    // b.ne top
    code.push(0x5400_0001 | (top.wrapping_sub(code.len()) as u32 & 0x7_ffff) << 5);
    code.extend(listing.after.iter().map(word));
    // ldp, and then ret
    code.extend(pairs(0x6d40_0000).chain([immediate(add, STACK, 64), 0xd65f_03c0]));
    code.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn word(instruction: &Instruction) -> u32 {
    let three = |opcode: u32, d: Register, n: Register, m: Register| {
        opcode | u32::from(m) << 16 | u32::from(n) << 5 | u32::from(d)
    };
    let memory = |opcode: u32, register: Register, Address { pointer, offset }: Address| {
        three(opcode | u32::from(offset) << 10, register, 1 + pointer, 0)
    };
    let (orr, bsl, bit, bif) = (0x4ea0_1c00, 0x6e60_1c00, 0x6ea0_1c00, 0x6ee0_1c00);
    match *instruction {
        Instruction::Copy(to, Operand::Register(from)) => three(orr, to, from, from),
        // ldr and str
        Instruction::Copy(to, Operand::Memory(from)) => memory(0x3dc0_0000, to, from),
        Instruction::Store(to, from) => memory(0x3d80_0000, from, to),
        // movi
        Instruction::Ones(to) => three(0x6f07_e7e0, to, 0, 0),
        // add and ushr
        Instruction::Unary(Unary::ShiftUp, to, from) => three(0x4ee0_8400, to, from, from),
        Instruction::Unary(Unary::ShiftDown, to, from) => three(0x6f7f_0400, to, from, 0),
        // ext; with two words, both rotations are a swap
        Instruction::Unary(_, to, from) => three(0x6e00_4000, to, from, from),
        // and, orr, eor and bic
        Instruction::Binary(operation, to, first, Operand::Register(second)) => match operation {
            Binary::And => three(0x4e20_1c00, to, first, second),
            Binary::Or => three(orr, to, first, second),
            Binary::Xor => three(0x6e20_1c00, to, first, second),
            Binary::NotAnd => three(0x4e60_1c00, to, second, first),
        },
        Instruction::Ternary(table, to, second, Operand::Register(third)) => {
            let select = |by: u8, ones: u8, zeros: u8| by & ones | !by & zeros;
            let forms = [(second, B, third, A), (third, A, second, B)].map(|(n, n_rows, m, m_rows)| {
                let tables =
                    [select(C, n_rows, m_rows), select(m_rows, n_rows, C), select(m_rows, C, n_rows)];
                let mut pairs = tables.into_iter().zip([bsl, bit, bif]);
                pairs.find_map(|(form, opcode)| (form == table).then(|| three(opcode, to, n, m)))
            });
            forms[0].or(forms[1]).expect("the gate is a select")
        }
        Instruction::Binary(..) | Instruction::Ternary(..) => unreachable!("NEON's gates read no memory"),
    }
}
