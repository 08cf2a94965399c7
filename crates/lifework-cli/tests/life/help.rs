use crate::{Folder, life, stderr};

#[test]
fn help_opens_with_examples() {
    for arguments in ["--help", "run --help", "convert --help", "patterns --help", "help completions"] {
        assert_eq!(life(arguments).lines().nth(2), Some("Examples:"), "{arguments}");
    }
    assert!(stderr(&Folder::new().run("").code(2)).contains("life FILE N"));
}

#[test]
fn completions_and_the_manual_cover_the_options_of_run() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(life(&format!("completions {shell}")).contains("density"), "{shell}");
    }
    let manual = life("man");
    assert!(manual.contains(".TH life 1") && manual.contains(r"\-\-density"), "{manual}");
}
