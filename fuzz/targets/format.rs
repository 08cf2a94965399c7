#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifework_fuzz::check_named_format(bytes));
