//! `lifework-bindgen MODULE FOLDER NAME` writes the JavaScript and types by which the page calls a module.
//!
//! wasm-bindgen's own command would have to be installed at exactly the module's version, and takes far
//! longer to build.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder, name] = &Vec::from_iter(std::env::args())[..] else {
        bail!("give the module, and a folder and a name for the output")
    };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
