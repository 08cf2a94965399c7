//! What each key and each movement of the mouse does.

use anyhow::Result;
use lifework::Transform;
use lifework_viewer::Done;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::app::{App, Preferences, worded};
use super::prompt::Question;
use crate::hints;
use crate::interrupt::Interrupted;

impl App {
    /// Acts on an event, and says whether the picture may have changed.
    pub(super) fn handle(&mut self, event: Event) -> bool {
        let is_ctrl_c = event
            .as_key_event()
            .is_some_and(|key| (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL));
        if !is_ctrl_c && (!self.held.is_empty() || (!self.viewer.is_current() && !only_looks(&event))) {
            self.viewer.catch_up();
            self.held.push_back(event);
            return false;
        }
        self.act(event)
    }

    /// Takes in a finished job, and says whether the picture has changed.
    pub(super) fn receive(&mut self, done: Done) -> bool {
        let Preferences { reseeds, density, .. } = self.preferences;
        let outcome = self.viewer.receive(done).and_then(|has_changed| {
            if has_changed
                && reseeds
                && !self.viewer.editor.has_unsaved_edits
                && self.viewer.graph().looks_settled()
            {
                self.notice = None;
                self.viewer.new_soup(density)?;
            }
            Ok(has_changed)
        });
        let mut has_changed = *outcome.as_ref().unwrap_or(&true);
        while let Some(event) = self.held.pop_front_if(|_| self.viewer.is_current()) {
            has_changed |= self.act(event);
        }
        if let Err(error) = outcome {
            self.notice = Some(hints::error(&worded(error)));
        }
        has_changed
    }

    fn act(&mut self, event: Event) -> bool {
        let outcome = match event {
            Event::Key(key) if !key.is_release() => {
                self.notice = None;
                self.key(key)
            }
            Event::Mouse(mouse)
                if mouse.kind == MouseEventKind::Moved && self.viewer.editor.stamp.is_none() =>
            {
                return false;
            }
            Event::Mouse(mouse) => self.mouse(mouse).map_err(worded),
            Event::Paste(text) => self.paste(&text),
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            self.notice = Some(hints::error(&error));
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
                None => self.command(code).map_err(worded),
            },
        }
    }

    fn quit(&mut self, ending: Result<(), Interrupted>, was_asked: bool) {
        match self.viewer.editor.has_unsaved_edits && !was_asked {
            true => self.ask(Question::Quit),
            false => self.ending = Some(ending),
        }
    }

    fn command(&mut self, key: KeyCode) -> lifework_viewer::Result<()> {
        use KeyCode::{Char, Down, Enter, Esc, Left, Right, Up};
        match key {
            Char(symbol) if self.selection_command(symbol)? => {}
            Char(' ') if self.viewer.playback.is_playing || self.viewer.playback.goal.is_some() => {
                self.viewer.pause()
            }
            Char(' ') => self.viewer.playback.is_playing = true,
            Char('.') => self.viewer.go_to(self.viewer.heading() + 1)?,
            Char(',') => self.viewer.go_to(self.viewer.heading() - 1)?,
            Char('+' | '=') => self.viewer.playback.change_speed(1),
            Char('-' | '_') => self.viewer.playback.change_speed(-1),
            Char('g') => self.ask(Question::Generation),
            Char('r') => self.viewer.reset(),

            Left | Char('h') => self.viewer.move_by(-1, 0),
            Right | Char('l') => self.viewer.move_by(1, 0),
            Up | Char('k') => self.viewer.move_by(0, -1),
            Down | Char('j') => self.viewer.move_by(0, 1),
            Char('i') => self.viewer.camera.zoom_out(-1),
            Char('o') => self.viewer.camera.zoom_out(1),
            Char('f') => self.viewer.fit(),
            Char('F') => {
                self.viewer.follows ^= true;
                self.viewer.follow();
            }
            Char('G') => self.shows_graph ^= true,
            Char('a') => self.preferences.is_ascii ^= true,
            Char('?') => self.shows_keys = true,

            Char('e') if self.viewer.editor.cursor.is_none() => {
                self.viewer.editor.cursor = Some(self.viewer.camera.centre.clone())
            }
            Char('e') | Esc => self.viewer.editor.let_go(),
            Enter if self.viewer.editor.anchor.take().is_some() => {}
            Enter => self.viewer.press()?,
            Char('[') => self.viewer.change_drawing_state(-1),
            Char(']') => self.viewer.change_drawing_state(1),
            Char('p') => self.ask(Question::Pattern),
            Char('t') => self.viewer.editor.transform_stamp(Transform::Rot90)?,
            Char('m') => self.viewer.editor.transform_stamp(Transform::FlipX)?,
            Char('u') => self.viewer.undo(false)?,
            Char('U') => self.viewer.undo(true)?,
            Char('R') => self.ask(Question::Rule),
            Char('n') => self.viewer.new_soup(self.preferences.density)?,
            Char('c') => self.viewer.edit(|world| {
                world.clear_all();
                Ok(())
            })?,
            Char('s') => {
                self.viewer.pause();
                self.ask(Question::FileName(false));
            }
            Char('q') => self.quit(Ok(()), false),
            _ => {}
        }
        Ok(())
    }

    fn mouse(&mut self, mouse: MouseEvent) -> lifework_viewer::Result<()> {
        use MouseEventKind::{Down, Drag, Moved, ScrollDown, ScrollUp, Up};
        let place = (mouse.column, mouse.row);
        let cell = self.viewer.camera.cell_at(place);
        match mouse.kind {
            Up(button) => {
                let editor = &mut self.viewer.editor;
                (editor.stroke, editor.grip) = (None, None);
                editor.anchor.take_if(|_| button == MouseButton::Left);
            }
            _ if self.prompt.is_some() || mouse.row >= self.viewer.camera.screen.height => {}
            ScrollUp | ScrollDown => {
                self.viewer.camera.zoom_out(if mouse.kind == ScrollUp { -1 } else { 1 });
                self.viewer.camera.pin(&cell, place);
            }
            Moved => self.viewer.editor.cursor = Some(cell),
            Down(MouseButton::Left) if self.viewer.editor.stamp.is_some() => {
                self.viewer.editor.cursor = Some(cell);
                self.viewer.press()?;
            }
            Down(MouseButton::Left) if self.viewer.editor.anchor.is_some() || !mouse.modifiers.is_empty() => {
                self.viewer.start_selection(cell)
            }
            Drag(MouseButton::Left) if self.viewer.editor.anchor.is_some() => self.viewer.select_to(cell),
            // Too far out to draw, the left button drags the view like the others.
            Down(MouseButton::Left) if self.viewer.camera.level <= 0 => self.viewer.draw_to(cell)?,
            Drag(_) if self.viewer.editor.stroke.is_some() => self.viewer.draw_to(cell)?,
            Down(_) => (self.viewer.editor.grip, self.viewer.follows) = (Some(cell), false),
            Drag(_) => self.viewer.editor.grip.iter().for_each(|grip| self.viewer.camera.pin(grip, place)),
            _ => {}
        }
        Ok(())
    }

    fn paste(&mut self, text: &str) -> Result<()> {
        match &mut self.prompt {
            Some(prompt) => prompt.answer.push_str(text.trim()),
            None => self.pick_up(&self.preferences.loader.parse(text)?)?,
        }
        Ok(())
    }
}

/// Whether an event needs no more of the world than is on the screen.
fn only_looks(event: &Event) -> bool {
    match event {
        Event::Key(key) => match key.code {
            KeyCode::Char(symbol) => "hjkliofFGa?q+=-_[]".contains(symbol),
            code => code != KeyCode::Enter,
        },
        Event::Mouse(mouse) => !matches!(
            mouse.kind,
            MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left)
        ),
        _ => true,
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
