//! What generated code asks of the system, seen through a filter on one thread's system calls.

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    TargetArch,
};

use super::*;

/// Runs each shape on a thread that is refused any page with all of these permissions, and tells whether
/// it got generated code.
fn generates_without(permissions: i32) -> bool {
    let mask = permissions as u64;
    let condition =
        SeccompCondition::new(2, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(mask), mask).unwrap();
    let rules = [libc::SYS_mmap, libc::SYS_mprotect]
        .map(|call| (call, vec![SeccompRule::new(vec![condition.clone()]).unwrap()]));
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let filter = SeccompFilter::new(rules.into(), SeccompAction::Allow, refusal, TargetArch::x86_64).unwrap();
    let thread = std::thread::spawn(move || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        let set = InstructionSet::fastest();
        let stencil = stencil(1, set.gates());
        let code = Code::new(stencil.clone(), Some(set));
        for case in SHAPES.map(|shape| Case::new(&stencil, shape, set.words(), 1)) {
            assert!(with_isa!(set, |isa| case.run(isa, &code)) == case.expected);
        }
        SHAPES.iter().any(|&shape| code.routine(shape).is_some())
    });
    thread.join().unwrap()
}

#[test]
fn with_executable_memory_refused_the_cells_are_still_right() {
    assert!(!generates_without(libc::PROT_EXEC));
}

#[test]
fn no_page_is_writable_and_executable_at_once() {
    assert_eq!(generates_without(libc::PROT_EXEC | libc::PROT_WRITE), native_sets().next().is_some());
}
