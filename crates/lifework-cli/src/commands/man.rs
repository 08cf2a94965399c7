//! `life man`

use std::io::{self, Write};

use anyhow::Result;
use clap_mangen::Man;

pub const OPENING: &str = "\
Print the manual page

Examples:
  life man | man -l -
  life man > ~/.local/share/man/man1/life.1";

/// Prints one page for everything, since there is nowhere to install a page for each command.
pub fn execute(definition: clap::Command) -> Result<()> {
    let mut definition = definition.disable_help_subcommand(true);
    definition.build();
    let (page, mut out) = (Man::new(definition.clone()), io::stdout().lock());
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    for command in [&definition].into_iter().chain(definition.get_subcommands()) {
        let name = command.get_bin_name().unwrap_or(command.get_name());
        writeln!(out, ".SH \"{}\"", name.to_uppercase())?;
        // A command's own sections go one level down, under its name.
        out.write_all(sections(command)?.replace(".SH ", ".SS ").as_bytes())?;
    }
    Ok(page.render_version_section(&mut out)?)
}

fn sections(command: &clap::Command) -> Result<String> {
    let opening = command.get_before_help().or(command.get_about()).cloned().unwrap_or_default();
    let (page, mut roff) = (Man::new(command.clone().long_about(opening)), Vec::new());
    page.render_synopsis_section(&mut roff)?;
    page.render_description_section(&mut roff)?;
    page.render_options_section(&mut roff)?;
    Ok(String::from_utf8(roff)?)
}
