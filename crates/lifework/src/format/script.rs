//! LifeViewer's scripts, which stand in comments between `[[` and `]]`.

use super::PatternFile;

/// The commands that change the cells. All others are about the view.
const CELL_COMMANDS: [&str; 3] = ["PASTE", "KILLGLIDERS", "RANDOMIZE"];

pub(super) fn warn_of_cell_commands(pattern: &mut PatternFile) {
    let (mut is_in_script, mut found) = (false, [false; CELL_COMMANDS.len()]);
    for line in pattern.comments.as_str().lines() {
        // What stands between quotation marks is a label.
        for word in line.split('"').step_by(2).flat_map(str::split_whitespace) {
            is_in_script |= word.starts_with("[[");
            for (command, is_found) in CELL_COMMANDS.iter().zip(&mut found) {
                *is_found |= is_in_script && word.trim_matches(['[', ']']).eq_ignore_ascii_case(command);
            }
            is_in_script &= !word.ends_with("]]");
        }
    }
    for (command, _) in CELL_COMMANDS.iter().zip(found).filter(|&(_, is_found)| is_found) {
        pattern.warn(format!(
            "LifeViewer's command {command} is ignored, so the cells may differ from those that it shows"
        ));
    }
}
