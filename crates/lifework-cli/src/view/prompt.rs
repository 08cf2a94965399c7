//! Questions on the bottom line, and what their answers do.

use std::path::{Path, PathBuf};

use anyhow::Result;
use lifework::{Classic, Format, World};
use ratatui::crossterm::event::KeyCode;

use super::App;
use crate::arguments::values;

pub(super) enum Question {
    Generation,
    Rule,
    Pattern,
    FileName,
    Overwrite(PathBuf),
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
            Question::FileName => "save as (.rle, .mc, .cells, .txt, ...)",
            Question::Overwrite(path) => return format!("{} exists; overwrite it? y/n", path.display()),
            Question::Quit => return "there are unsaved edits; quit anyway? y/n".into(),
        };
        format!("{question}: {}_", self.answer)
    }

    /// The built-in pattern after the one named, or else the first that starts as the answer does.
    fn complete(&mut self) {
        let names = Classic::all().iter().map(Classic::name);
        let next = names.clone().chain(names.clone()).skip_while(|name| *name != self.answer).nth(1);
        if let Some(name) = next.or_else(|| names.clone().find(|name| name.starts_with(&self.answer))) {
            self.answer = name.into();
        }
    }
}

impl App {
    pub(super) fn ask(&mut self, question: Question) {
        self.prompt = Some(Prompt { question, answer: String::new() });
    }

    pub(super) fn answer(&mut self, mut prompt: Prompt, key: KeyCode) -> Result<()> {
        let is_yes = matches!(key, KeyCode::Char('y' | 'Y'));
        match (&prompt.question, key) {
            (Question::Overwrite(path), _) => return if is_yes { self.save(path) } else { Ok(()) },
            (Question::Quit, _) => {
                self.ending = is_yes.then_some(Ok(()));
                return Ok(());
            }
            (_, KeyCode::Esc) => return Ok(()),
            (question, KeyCode::Enter) => return self.act_on(question, prompt.answer.trim()),
            (Question::Pattern, KeyCode::Tab) => prompt.complete(),
            (_, KeyCode::Backspace) => drop(prompt.answer.pop()),
            (_, KeyCode::Char(symbol)) => prompt.answer.push(symbol),
            _ => {}
        }
        self.prompt = Some(prompt);
        Ok(())
    }

    fn act_on(&mut self, question: &Question, answer: &str) -> Result<()> {
        match question {
            _ if answer.is_empty() => Ok(()),
            Question::Generation => self.go_to(values::generations(answer)?),
            Question::Rule => self.edit(|world| world.set_rule(answer.parse()?)),
            Question::Pattern => self.pick_up(&World::load(answer)?),
            _ if Path::new(answer).exists() => {
                self.ask(Question::Overwrite(answer.into()));
                Ok(())
            }
            _ => self.save(Path::new(answer)),
        }
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        self.scene.world.save(path)?;
        let world = &self.scene.world;
        let losses =
            Format::from_path(path).map(|format| world.warnings_for(format, false)).unwrap_or_default();
        self.editor.has_unsaved_edits = false;
        let saved = format!("saved generation {} as {}", world.generation(), path.display());
        self.notice =
            Some(if losses.is_empty() { saved } else { format!("saved, but {}", losses.join("; ")) });
        Ok(())
    }
}
