//! Machine code for x86-64: AVX2 in the VEX encoding, and AVX-512 in EVEX.
//!
//! A routine follows the System V convention, in which every vector register is the callee's to use.

use super::instruction::{Binary, Instruction, Listing};
use crate::backend::operand::{Address, Operand, POINTERS, Register, SCRATCH, Unary};

/// The registers for the pointers and then the turns left: rsi, rdx, rcx, r8 to r10, rax and r11.
const ARGUMENTS: [u8; POINTERS + 1] = [6, 2, 1, 8, 9, 10, 0, 11];
/// The register that points to the arguments.
const RDI: u8 = 7;

/// The opcode maps 0F and 0F3A.
const USUAL_MAP: u8 = 1;
const IMMEDIATE_MAP: u8 = 3;

/// The machine code of a loop, for vectors of 4 words or of 8.
pub(in crate::backend) fn encode(listing: &Listing, words: usize) -> Vec<u8> {
    let mut code = Encoder { bytes: Vec::new(), words };
    for (offset, register) in (0..).step_by(8).zip(ARGUMENTS) {
        // mov register, [rdi + offset]
        code.put(&[0x48 | register >> 3 << 2, 0x8b, 0x40 | (register & 7) << 3 | RDI, offset]);
    }
    listing.before.iter().for_each(|&instruction| code.instruction(instruction));
    let top = code.bytes.len();
    listing.body.iter().for_each(|&instruction| code.instruction(instruction));
    for &register in ARGUMENTS[..SCRATCH.into()].iter().filter(|_| listing.stride > 0) {
        code.add(register, i32::from(listing.stride) * 8 * words as i32);
    }
    code.add(ARGUMENTS[POINTERS], -1);
    // jnz top
    code.put(&[0x0f, 0x85]);
    code.put(&(top as i32 - code.bytes.len() as i32 - 4).to_le_bytes());
    listing.after.iter().for_each(|&instruction| code.instruction(instruction));
    // vzeroupper, which keeps a caller without AVX fast, and ret
    code.put(&[0xc5, 0xf8, 0x77, 0xc3]);
    code.bytes
}

struct Encoder {
    bytes: Vec<u8>,
    words: usize,
}

impl Encoder {
    fn put(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn add(&mut self, register: u8, amount: i32) {
        self.put(&[0x48 | register >> 3, 0x81, 0xc0 | register & 7]);
        self.put(&amount.to_le_bytes());
    }

    fn instruction(&mut self, instruction: Instruction) {
        let (is_wide, plain) = (self.words == 8, Operand::Register);
        match instruction {
            // vmovdqa
            Instruction::Copy(to, from) => self.vector(USUAL_MAP, 0x6f, to, 0, from, None),
            Instruction::Store(to, from) => self.vector(USUAL_MAP, 0x7f, from, 0, Operand::Memory(to), None),
            Instruction::Ones(to) if is_wide => {
                self.instruction(Instruction::Ternary(0xff, to, to, plain(to)))
            }
            // vpcmpeqd
            Instruction::Ones(to) => self.vector(USUAL_MAP, 0x76, to, to, plain(to), None),
            // vpaddq, which more ports can do than a shift
            Instruction::Unary(Unary::ShiftUp, to, from) => {
                self.vector(USUAL_MAP, 0xd4, to, from, plain(from), None)
            }
            // vpsrlq
            Instruction::Unary(Unary::ShiftDown, to, from) => {
                self.vector(USUAL_MAP, 0x73, 2, to, plain(from), Some(1))
            }
            // valignq, or vpermq
            Instruction::Unary(rotation, to, from) => {
                let side = usize::from(rotation == Unary::FromBelow);
                match is_wide {
                    true => self.vector(IMMEDIATE_MAP, 0x03, to, from, plain(from), Some([7, 1][side])),
                    false => self.vector(IMMEDIATE_MAP, 0x00, to, 0, plain(from), Some([0x93, 0x39][side])),
                }
            }
            Instruction::Binary(operation, to, first, second) => {
                let opcode = match operation {
                    Binary::And => 0xdb,
                    Binary::Or => 0xeb,
                    Binary::Xor => 0xef,
                    Binary::NotAnd => 0xdf,
                };
                self.vector(USUAL_MAP, opcode, to, first, second, None);
            }
            // vpternlogq
            Instruction::Ternary(table, to, second, third) => {
                assert!(is_wide, "AVX2 has no gate of three inputs");
                self.vector(IMMEDIATE_MAP, 0x25, to, second, third, Some(table));
            }
        }
    }

    /// An instruction with the prefix 66, by the fields of the manual: ModRM.reg, vvvv and ModRM.rm.
    fn vector(
        &mut self,
        map: u8,
        opcode: u8,
        reg: Register,
        vvvv: Register,
        rm: Operand,
        immediate: Option<u8>,
    ) {
        let base = match rm {
            Operand::Register(register) => register,
            Operand::Memory(address) => ARGUMENTS[usize::from(address.pointer)],
        };
        // The prefix holds the registers' high bits, inverted.
        let clear = |register: u8, bit: u8| !register >> bit & 1;
        let (high_bits, middle) =
            (clear(reg, 3) << 7 | clear(base, 4) << 6 | clear(base, 3) << 5, (!vvvv & 15) << 3 | 0b101);
        match self.words {
            8 => {
                let first = high_bits | clear(reg, 4) << 4 | map;
                self.put(&[0x62, first, 0x80 | middle, 0x40 | clear(vvvv, 4) << 3])
            }
            _ if map == USUAL_MAP && base < 8 => self.put(&[0xc5, high_bits & 0x80 | middle]),
            _ => self.put(&[0xc4, high_bits | map, u8::from(map == IMMEDIATE_MAP) << 7 | middle]),
        }
        let registers = (reg & 7) << 3 | base & 7;
        match rm {
            Operand::Register(_) => self.put(&[opcode, 0xc0 | registers]),
            Operand::Memory(Address { offset, .. }) => {
                // EVEX counts a short displacement in vectors, and VEX in bytes.
                let bytes = i32::from(offset) * 8 * self.words as i32;
                match i8::try_from(if self.words == 8 { offset.into() } else { bytes }) {
                    Ok(short) => self.put(&[opcode, 0x40 | registers, short as u8]),
                    Err(_) => {
                        self.put(&[opcode, 0x80 | registers]);
                        self.put(&bytes.to_le_bytes());
                    }
                }
            }
        }
        self.bytes.extend(immediate);
    }
}
