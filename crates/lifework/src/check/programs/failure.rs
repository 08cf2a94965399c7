//! The verdict on a program that does not build, crashes or passes a limit.

use lifework_sandbox::{End, Limit, Limits, Outcome};

use crate::Hint;
use crate::check::reading::crash;
use crate::check::{Cause, Diagnosis, Verdict};
use crate::error::{printable, quoted};
use crate::format::decode;

/// So many lines of a compiler's or a program's messages are shown, and so many characters of each.
const SHOWN: (usize, usize) = (30, 200);
/// What Python and Java say when a line from the keyboard is missing, or is empty where a number should be.
const NO_ANSWER: [&str; 5] =
    ["EOFError", "NoSuchElementException", "with base 10: ''", "to float: ''", "For input string: \"\""];

/// Messages as indented lines that cannot steer a terminal.
fn shown(messages: &str) -> String {
    let lines = Vec::from_iter(messages.lines().filter(|line| !line.trim().is_empty()));
    let line = |line: &&str| {
        format!("    {}\n", printable(&String::from_iter(line.chars().take(SHOWN.1))).trim_end())
    };
    let rest = (lines.len() > SHOWN.0).then(|| format!("    ... and {} more lines\n", lines.len() - SHOWN.0));
    lines.iter().take(SHOWN.0).map(line).chain(rest).collect()
}

fn one_line(text: &str) -> String {
    printable(&String::from_iter(text.trim().chars().take(SHOWN.1)))
}

fn failed(cause: Cause, summary: String, details: String) -> Diagnosis {
    Diagnosis { details, ..Diagnosis::new(Verdict::Failed, summary).caused_by(cause) }
}

pub(super) fn of_build(outcome: &Outcome, is_one_file: bool) -> Diagnosis {
    let messages = decode(&outcome.errors);
    let is_error = |line: &&str| {
        ["error", "Error:", "undefined reference", "multiple definition", "duplicate symbol"]
            .iter()
            .any(|word| line.contains(word))
    };
    let reason = match outcome.end {
        End::Passed(_) => "the compiler passes its limit on time, memory or disk".into(),
        _ => one_line(
            messages
                .lines()
                .find(is_error)
                .or(messages.lines().next())
                .unwrap_or("the compiler gives no reason"),
        ),
    };
    let lacks_file =
        ["No such file", "file not found", "undefined reference", "Undefined symbols", "symbol:   class"]
            .iter()
            .any(|words| messages.contains(words));
    let advice = if is_one_file && lacks_file {
        "Only this file was built. If the program has several, give their folder.\n"
    } else {
        ""
    };
    failed(Cause::CompileError, format!("it does not compile: {reason}"), shown(&messages) + advice)
}

/// Whether a program has stopped for want of something typed.
pub(super) fn waits_for_keyboard(outcome: &Outcome) -> bool {
    let errors = decode(&outcome.errors);
    NO_ANSWER.iter().any(|words| errors.contains(words))
        && !errors.contains("argv")
        && !errors.contains("args")
}

/// The verdict on a call that did not end as a program should. A code other than 0 alone is not held against it.
pub(super) fn of_call(outcome: &Outcome, limits: Limits) -> Option<Diagnosis> {
    let (errors, seconds) = (decode(&outcome.errors), limits.time.as_secs_f64());
    let passed = |cause: Cause, summary: String, hints: Vec<Hint>| Diagnosis {
        has_passed_limit: true,
        hints,
        ..failed(cause, summary, String::new())
    };
    let reason = match &outcome.end {
        End::Passed(Limit::Time) => {
            return Some(passed(
                Cause::Timeout,
                format!("it does not end within {seconds} s"),
                vec![Hint::Timeout, Hint::Exercise],
            ));
        }
        End::Passed(Limit::Output) => {
            return Some(passed(Cause::Timeout, "it prints without end".into(), vec![Hint::Exercise]));
        }
        End::Passed(limit) => {
            let summary = match limit {
                Limit::Memory => format!("it takes over {} MB of memory", limits.memory >> 20),
                Limit::Tasks => format!("it starts over {} processes or threads", limits.tasks),
                _ => format!("it writes over {} MB of files", limits.disk >> 20),
            };
            return Some(passed(Cause::Crash, summary, Vec::new()));
        }
        End::NotStarted(reason) => {
            return Some(Diagnosis::new(Verdict::Unreadable, format!("it cannot be started here: {reason}")));
        }
        End::Killed(reason) => {
            errors.lines().next_back().map_or(reason.clone(), |last| format!("{reason}: {}", last.trim()))
        }
        End::Exited(_) => crash(errors.lines())?,
    };
    let not_judged = |summary: String, hints| Diagnosis {
        details: shown(&errors),
        hints,
        ..Diagnosis::new(Verdict::Unreadable, summary)
    };
    Some(if waits_for_keyboard(outcome) {
        not_judged("it asks for something to be typed".into(), vec![Hint::Input])
    } else if let Some((_, module)) = reason.split_once("No module named ") {
        not_judged(
            format!(
                "it needs the module {}; install that, or give the program's whole folder",
                one_line(module)
            ),
            Vec::new(),
        )
    } else {
        failed(Cause::Crash, format!("it crashes: {}", one_line(&reason)), shown(&errors))
    })
}

/// The verdict on a call that has ended with no picture, for the reason that its reader gives.
pub(super) fn of_silence(outcome: &Outcome, problem: String) -> Diagnosis {
    let (errors, output) = (decode(&outcome.errors), decode(&outcome.output));
    let said = errors.lines().chain(output.lines()).find(|line| !line.trim().is_empty());
    let asks_for_usage = said.is_some_and(|line| line.to_lowercase().contains("usage"));
    match (&outcome.end, said) {
        (_, Some(usage)) if asks_for_usage => Diagnosis {
            hints: vec![Hint::Command, Hint::Exercise],
            ..Diagnosis::new(
                Verdict::Unreadable,
                format!("it wants to be called in another way: {}", quoted(usage)),
            )
        },
        (End::Exited(code), _) if *code != 0 && output.lines().count() < 3 => {
            let said = said.map(|line| format!(": {}", one_line(line))).unwrap_or_default();
            let summary = format!("it exits with code {code}, and no picture{said}");
            Diagnosis {
                hints: vec![Hint::Command, Hint::Exercise],
                ..failed(Cause::Crash, summary, shown(&errors))
            }
        }
        _ if errors.trim().is_empty() => Diagnosis::new(Verdict::Unreadable, problem),
        _ => Diagnosis {
            details: format!("Standard error has:\n{}", shown(&errors)),
            ..Diagnosis::new(Verdict::Unreadable, problem)
        },
    }
}
