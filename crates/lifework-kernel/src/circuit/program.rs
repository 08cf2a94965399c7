//! The circuit that suits a rule.

use super::counting::Counting;
use super::life::Life;
use super::network::Network;
use super::table::{Counts, Table};

/// A rule, compiled for the kernel.
#[derive(Debug, Clone)]
pub(crate) enum Program {
    Life(Life),
    Counting(Counting),
    Network(Network),
}

impl Program {
    pub fn new(rule: &Table) -> Self {
        match rule.counts() {
            Some(Counts::LIFE) => Self::Life(Life),
            Some(counts) => Self::Counting(Counting::new(counts)),
            None => Self::Network(Network::new(rule)),
        }
    }

    /// About how many times as long as B3/S23 it takes.
    pub fn relative_cost(&self) -> usize {
        match self {
            Self::Life(_) => 1,
            Self::Counting(_) => 2,
            Self::Network(_) => 16,
        }
    }
}

/// Evaluates `$body` with `$circuit` bound to a [`Program`]'s circuit. The body is compiled once for
/// each kind of circuit, so that inner loops need not ask which they have.
macro_rules! with_circuit {
    ($program:expr, |$circuit:ident| $body:expr) => {
        match $program {
            &$crate::circuit::Program::Life($circuit) => $body,
            &$crate::circuit::Program::Counting($circuit) => $body,
            $crate::circuit::Program::Network($circuit) => $body,
        }
    };
}
pub(crate) use with_circuit;
