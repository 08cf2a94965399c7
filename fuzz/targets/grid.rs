#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| lifework_fuzz::check_spelling::<lifework::Grid>(text));
