//! What each key and each movement of the mouse does.

use anyhow::Result;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::App;
use super::prompt::Question;
use crate::interrupt::Interrupted;

impl App {
    /// Acts on an event, and says whether the picture may have changed.
    pub(super) fn handle(&mut self, event: Event) -> bool {
        let outcome = match event {
            Event::Key(key) if !key.is_release() => {
                self.notice = None;
                self.key(key)
            }
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved && self.editor.stamp.is_none() => {
                return false;
            }
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Paste(text) => self.paste(&text),
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            self.notice = Some(error.to_string());
        }
        true
    }

    fn key(&mut self, key: KeyEvent) -> Result<()> {
        let prompt = self.prompt.take();
        match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                let was_asked = prompt.is_some_and(|prompt| matches!(prompt.question, Question::Quit));
                self.quit(Err(Interrupted), was_asked);
                Ok(())
            }
            // Some terminals send ^H for the backspace key.
            KeyCode::Char('h') if key.modifiers == KeyModifiers::CONTROL => {
                prompt.map_or(Ok(()), |prompt| self.answer(prompt, KeyCode::Backspace))
            }
            _ if is_shortcut(key) => {
                self.prompt = prompt;
                Ok(())
            }
            _ if std::mem::take(&mut self.shows_keys) && key.code != KeyCode::Char('q') => Ok(()),
            code => match prompt {
                Some(prompt) => self.answer(prompt, code),
                None => self.command(code),
            },
        }
    }

    fn quit(&mut self, ending: Result<(), Interrupted>, was_asked: bool) {
        match self.editor.has_unsaved_edits && !was_asked {
            true => self.ask(Question::Quit),
            false => self.ending = Some(ending),
        }
    }

    fn command(&mut self, key: KeyCode) -> Result<()> {
        use KeyCode::{Char, Down, Enter, Esc, Left, Right, Up};
        match key {
            Char(' ') if self.playback.is_playing || self.playback.goal.is_some() => self.pause(),
            Char(' ') => self.playback.is_playing = true,
            Char('.') => self.go_to(self.heading() + 1)?,
            Char(',') => self.go_to(self.heading() - 1)?,
            Char('+' | '=') => self.playback.change_speed(1),
            Char('-' | '_') => self.playback.change_speed(-1),
            Char('g') => self.ask(Question::Generation),
            Char('r') => self.reset(),

            Left | Char('h') => self.move_by(-1, 0),
            Right | Char('l') => self.move_by(1, 0),
            Up | Char('k') => self.move_by(0, -1),
            Down | Char('j') => self.move_by(0, 1),
            Char('i') => self.camera.zoom_out(-1),
            Char('o') => self.camera.zoom_out(1),
            Char('f') => self.fit(),
            Char('F') => {
                self.follows ^= true;
                self.follow();
            }
            Char('G') => self.shows_graph ^= true,
            Char('a') => self.preferences.is_ascii ^= true,
            Char('?') => self.shows_keys = true,

            Char('e') if self.editor.cursor.is_none() => {
                self.editor.cursor = Some(self.camera.centre.clone())
            }
            Char('e') | Esc => (self.editor.cursor, self.editor.stamp) = (None, None),
            Enter => self.press()?,
            Char('p') => self.ask(Question::Pattern),
            Char('t') => self.editor.transform_stamp(|(x, y)| (y.wrapping_neg(), x)),
            Char('m') => self.editor.transform_stamp(|(x, y)| (x.wrapping_neg(), y)),
            Char('u') => self.undo(false)?,
            Char('U') => self.undo(true)?,
            Char('R') => self.ask(Question::Rule),
            Char('n') => self.new_soup()?,
            Char('c') => self.edit(|world| {
                world.clear_all();
                Ok(())
            })?,
            Char('s') => {
                self.pause();
                self.ask(Question::FileName);
            }
            Char('q') => self.quit(Ok(()), false),
            _ => {}
        }
        Ok(())
    }

    /// Moves the cursor by a dot, keeping it in view; without a cursor, pans by an eighth of the view.
    fn move_by(&mut self, dx: i32, dy: i32) {
        let (size, dot) = (self.camera.size, super::camera::scaled(1, (self.camera.level - 1).max(0)));
        self.follows = false;
        match &mut self.editor.cursor {
            Some(cursor) => {
                *cursor = (&dot * dx + &cursor.0, &dot * dy + &cursor.1);
                if !self.camera.shows(cursor) {
                    self.camera.centre = cursor.clone();
                }
            }
            None => self
                .camera
                .pan(dx * i32::from(size.width.div_ceil(8)), dy * i32::from(size.height.div_ceil(8))),
        }
    }

    fn mouse(&mut self, mouse: MouseEvent) -> Result<()> {
        use MouseEventKind::{Down, Drag, Moved, ScrollDown, ScrollUp, Up};
        let place = Position::new(mouse.column, mouse.row);
        let cell = self.camera.cell_at(place);
        match mouse.kind {
            Up(_) => (self.editor.stroke, self.editor.grip) = (None, None),
            _ if self.prompt.is_some() || mouse.row >= self.camera.size.height => {}
            ScrollUp | ScrollDown => {
                self.camera.zoom_out(if mouse.kind == ScrollUp { -1 } else { 1 });
                self.camera.pin(&cell, place);
            }
            Moved => self.editor.cursor = Some(cell),
            Down(MouseButton::Left) if self.editor.stamp.is_some() => {
                self.editor.cursor = Some(cell);
                self.press()?;
            }
            // Too far out to draw, the left button drags the view like the others.
            Down(MouseButton::Left) if self.camera.level <= 0 => self.draw_to(cell)?,
            Drag(_) if self.editor.stroke.is_some() => self.draw_to(cell)?,
            Down(_) => (self.editor.grip, self.follows) = (Some(cell), false),
            Drag(_) => self.editor.grip.iter().for_each(|grip| self.camera.pin(grip, place)),
            _ => {}
        }
        Ok(())
    }

    fn paste(&mut self, text: &str) -> Result<()> {
        match &mut self.prompt {
            Some(prompt) => prompt.answer.push_str(text.trim()),
            None => self.pick_up(&text.parse()?)?,
        }
        Ok(())
    }
}

/// Whether a key is meant for the terminal or the desktop. Windows reports AltGr as Ctrl and Alt together,
/// with the symbol that it types.
fn is_shortcut(key: KeyEvent) -> bool {
    let modifiers = key.modifiers - KeyModifiers::SHIFT;
    let is_symbol = matches!(key.code, KeyCode::Char(symbol) if !symbol.is_ascii_alphabetic());
    let is_alt_gr = modifiers == KeyModifiers::CONTROL | KeyModifiers::ALT && is_symbol;
    !modifiers.is_empty() && !is_alt_gr
}
