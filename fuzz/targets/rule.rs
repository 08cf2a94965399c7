#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| lifework_fuzz::check_rule(text));
