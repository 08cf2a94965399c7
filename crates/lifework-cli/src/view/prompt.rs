//! Questions asked on the bottom line.

use std::path::PathBuf;

use lifework::Classic;

pub(super) enum Question {
    Generation,
    Rule,
    Pattern,
    /// The name of a file to save, with whether only the selection is saved.
    FileName(bool),
    Overwrite(PathBuf, bool),
    Quit,
}

pub(super) struct Prompt {
    pub question: Question,
    pub answer: String,
}

impl Prompt {
    pub fn line(&self) -> String {
        let question = match &self.question {
            Question::Generation => "go to generation",
            Question::Rule => "rule",
            Question::Pattern => "pattern, file or apgcode (tab lists)",
            Question::FileName(true) => "save the selection as (.rle, .mc, .cells, ...)",
            Question::FileName(false) => "save as (.rle, .mc, .cells, .txt, ...)",
            Question::Overwrite(path, _) => return format!("{} exists; overwrite it? y/n", path.display()),
            Question::Quit => return "there are unsaved edits; quit anyway? y/n".into(),
        };
        format!("{question}: {}_", self.answer)
    }

    /// The built-in pattern after the one named, or else the first that starts as the answer does.
    pub fn complete(&mut self) {
        let names = Classic::all().iter().map(Classic::name);
        let next = names.clone().chain(names.clone()).skip_while(|name| *name != self.answer).nth(1);
        if let Some(name) = next.or_else(|| names.clone().find(|name| name.starts_with(&self.answer))) {
            self.answer = name.into();
        }
    }
}
