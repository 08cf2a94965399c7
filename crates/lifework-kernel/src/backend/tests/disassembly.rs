//! The x86 encodings against GNU objdump, which needs no processor that can run them.

use std::process::Command;

use super::super::operand::{Address, Operand, POINTERS, Unary};
use super::super::processor::instruction::{Binary, Instruction, Listing};
use super::super::processor::x86;
use crate::isa::Target;

const BASES: [&str; POINTERS] = ["rsi", "rdx", "rcx", "r8", "r9", "r10", "rax"];

/// Each kind of instruction, with every register in every place, and every pointer at short and long offsets.
fn instructions(target: Target) -> Vec<Instruction> {
    let (count, mut all) = (target.registers as u8, Vec::new());
    for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
        let address =
            Address { pointer: a % POINTERS as u8, offset: [1, 3, 4, 119, 127, 128][usize::from(b) % 6] };
        all.extend([Instruction::Store(address, b), Instruction::Ones(a)]);
        let kinds = [Unary::ShiftUp, Unary::ShiftDown, Unary::FromAbove, Unary::FromBelow];
        all.extend(kinds.map(|kind| Instruction::Unary(kind, a, b)));
        for last in [Operand::Register((3 * a + b + 1) % count), Operand::Memory(address)] {
            all.push(Instruction::Copy(a, last));
            let kinds = [Binary::And, Binary::Or, Binary::Xor, Binary::NotAnd];
            all.extend(kinds.map(|kind| Instruction::Binary(kind, a, b, last)));
            let table = a.wrapping_mul(37) ^ b;
            all.extend((target.words == 8).then_some(Instruction::Ternary(table, a, b, last)));
        }
    }
    all
}

/// An instruction in Intel's syntax.
fn spelled(instruction: Instruction, words: usize) -> String {
    let (kind, quad, double) = if words == 8 { ('z', "q", "64") } else { ('y', "", "") };
    let name = |register: u8| format!("{kind}mm{register}");
    let operand = |operand| match operand {
        Operand::Register(register) => name(register),
        Operand::Memory(Address { pointer, offset }) => {
            let (base, bytes) = (BASES[usize::from(pointer)], usize::from(offset) * 8 * words);
            format!("{kind}mmword ptr [{base}+{bytes:#x}]")
        }
    };
    match instruction {
        Instruction::Copy(to, from) => format!("vmovdqa{double} {},{}", name(to), operand(from)),
        Instruction::Store(to, from) => {
            format!("vmovdqa{double} {},{}", operand(Operand::Memory(to)), name(from))
        }
        Instruction::Ones(to) if words == 8 => format!("vpternlogq {0},{0},{0},0xff", name(to)),
        Instruction::Ones(to) => format!("vpcmpeqd {0},{0},{0}", name(to)),
        Instruction::Unary(operation, to, from) => match (operation, name(to), name(from)) {
            (Unary::ShiftUp, to, from) => format!("vpaddq {to},{from},{from}"),
            (Unary::ShiftDown, to, from) => format!("vpsrlq {to},{from},0x1"),
            (Unary::FromAbove, to, from) if words == 8 => format!("valignq {to},{from},{from},0x7"),
            (Unary::FromBelow, to, from) if words == 8 => format!("valignq {to},{from},{from},0x1"),
            (Unary::FromAbove, to, from) => format!("vpermq {to},{from},0x93"),
            (Unary::FromBelow, to, from) => format!("vpermq {to},{from},0x39"),
        },
        Instruction::Binary(operation, to, a, b) => {
            let operation = ["and", "or", "xor", "andn"][operation as usize];
            format!("vp{operation}{quad} {},{},{}", name(to), name(a), operand(b))
        }
        Instruction::Ternary(table, to, b, c) => {
            format!("vpternlogq {},{},{},{table:#x}", name(to), name(b), operand(c))
        }
    }
}

#[test]
#[ignore = "needs GNU objdump for x86-64"]
fn objdump_reads_what_was_meant() {
    for target in [Target::AVX2, Target::AVX512] {
        let listing =
            Listing { before: Vec::new(), body: instructions(target), stride: 2, after: Vec::new() };
        let file = std::env::temp_dir().join(format!("lifework-code-{}", std::process::id()));
        std::fs::write(&file, x86::encode(&listing, target.words)).unwrap();
        let options = ["-D", "-b", "binary", "-m", "i386:x86-64", "-M", "intel", "--no-show-raw-insn"];
        let output = Command::new("objdump").args(options).arg(&file).output().unwrap();
        std::fs::remove_file(file).unwrap();
        let text = String::from_utf8(output.stdout).unwrap().to_lowercase();
        let lines = text.lines().filter_map(|line| Some(line.split_once(":\t")?.1));
        let found = Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
        let arguments = BASES.iter().chain(&["r11"]).enumerate();
        let loads = arguments.map(|(index, name)| format!("mov {name},qword ptr [rdi+{:#x}]", 8 * index));
        let mut expected = Vec::from_iter(loads);
        expected.extend(listing.body.iter().map(|&instruction| spelled(instruction, target.words)));
        expected.extend(BASES[..6].iter().map(|name| format!("add {name},{:#x}", 16 * target.words)));
        expected.extend(["add r11,0xffffffffffffffff", "jne 0x20", "vzeroupper", "ret"].map(String::from));
        found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
        assert_eq!(found.len(), expected.len());
    }
}
