#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| lifework_fuzz::check_spelling::<lifework::Integer>(text));
