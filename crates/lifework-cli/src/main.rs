//! The `life` command.

fn main() -> std::process::ExitCode {
    life::main(life::process_arguments()).into()
}
