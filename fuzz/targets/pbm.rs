#![no_main]

use lifework::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifework_fuzz::check_file(Some(Format::Pbm), bytes));
