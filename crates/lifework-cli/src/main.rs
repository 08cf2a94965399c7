//! The `life` command.

fn main() -> std::process::ExitCode {
    life::main(std::env::args_os().collect()).into()
}
