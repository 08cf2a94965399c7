//! What surrounds the cells: the status line, the population graph and the list of keys.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use super::App;
use crate::hints;
use crate::progress::shortened;

const KEYS: &str = "\
space    play, pause              arrows, hjkl  pan
. ,      step, step back          i o, wheel    zoom in, out
+ -      faster, slower           f F           fit, follow
g        go to a generation       right drag    pan
r        reset                    G             graph
                                  a             plain ASCII
e        cursor on, off           [ ]           drawing state
enter    flip the cell, or place  u U           undo, redo
drag     draw, erase              R             change the rule
p        pick a pattern           n c           new soup, clear
paste    pick up RLE              s             save
t m esc  turn, mirror, drop it    q             quit

v A      select, select all       y x P         copy, cut, paste
M t m    move, turn, mirror it    c C n         clear, crop, fill
>        step only it             S             save only it";

impl App {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        self.resize(area.as_size());
        if let Err(error) = self.draw_field(frame.buffer_mut()) {
            self.notice = Some(hints::error(&error.into()));
        }
        let field = self.viewer.camera.screen.height;
        let below = Rect { y: field, height: area.height - field, ..area };
        if below.height > 1 {
            frame.render_widget(self.graph(below.width, below.height - 1), below);
        }
        if let Some(last_row) = below.rows().next_back() {
            frame.render_widget(Line::from(self.bottom_line(area.width)).reversed(), last_row);
        }
        if self.shows_keys {
            let popup = area.centered(Constraint::Length(69), Constraint::Length(18));
            frame.render_widget(Clear, popup);
            let keys = Paragraph::new(KEYS).block(Block::new().padding(Padding::symmetric(2, 1)));
            frame.render_widget(keys.reversed(), popup);
        }
    }

    fn bottom_line(&self, width: u16) -> String {
        let line = self.prompt.as_ref().map(|prompt| prompt.line());
        let Some(text) = line.or_else(|| self.notice.clone()) else { return self.status() };
        // Messages quote files and what was typed, and only text may reach the terminal.
        let text: Vec<char> =
            text.chars().map(|symbol| if symbol.is_control() { ' ' } else { symbol }).collect();
        let excess = (text.len() + 1).saturating_sub(width.into()).min(text.len());
        let hidden = if self.prompt.is_some() { excess } else { 0 };
        format!(" {}", String::from_iter(&text[hidden..]))
    }

    fn status(&self) -> String {
        let (world, figures, playback) = (self.viewer.world(), self.viewer.figures(), &self.viewer.playback);
        let state = match &playback.goal {
            _ if playback.is_playing => "playing".into(),
            Some(goal) if goal - &figures.generation > 1 => format!("going to {}", shortened(goal)),
            _ => "paused".into(),
        };
        let rule = format!("{:.24}:{}", world.rule(), world.grid());
        let (cursor, selection) = (self.viewer.editor.cursor.as_ref(), self.viewer.editor.selection.as_ref());
        let cursor = cursor.map_or(String::new(), |(x, y)| format!("  at {},{}", shortened(x), shortened(y)));
        let size = selection.map(|rect| [rect.width(), rect.height()].map(shortened));
        let selected = size.map_or(String::new(), |[width, height]| format!("  selected {width}x{height}"));
        let state_drawn = self.viewer.drawing_state();
        let drawing = match world.rule().state_name(state_drawn) {
            _ if world.rule().states() == 2 => String::new(),
            Some(name) => format!("  draws {state_drawn} ({name:.20})"),
            None => format!("  draws {state_drawn}"),
        };
        format!(
            " gen {}  pop {}  {}  {state} {}  zoom {}{}{cursor}{selected}{drawing}  ? keys",
            shortened(&figures.generation),
            shortened(&figures.population),
            rule.trim_end_matches(':'),
            playback.describe_speed(),
            self.viewer.camera.describe_zoom(),
            if self.viewer.follows { " following" } else { "" },
        )
    }

    /// A column for each of the latest generations shown, from their least population to their most.
    fn graph(&self, width: u16, height: u16) -> Paragraph<'static> {
        const LABEL: usize = 10;
        let populations = self.viewer.graph().populations();
        let room = usize::from(width).saturating_sub(LABEL);
        let latest = populations.clone().skip(populations.len().saturating_sub(room));
        let (least, most) =
            latest.clone().fold((f64::MAX, 0.0), |(least, most), value| (value.min(least), value.max(most)));
        let bars: Vec<char> =
            if self.preferences.is_ascii { " ___--###" } else { " ▁▂▃▄▅▆▇█" }.chars().collect();
        let row = |row: u16| {
            let eighths = |value: f64| {
                1.0 + (value - least) / (most - least).max(1.0) * f64::from(8 * height - 1)
                    - f64::from(8 * row)
            };
            let label = [(height - 1, most), (0, least)].into_iter().find(|&(at, _)| at == row);
            let label = label.map_or(String::new(), |(_, value)| {
                if value < 1e9 { value.to_string() } else { format!("{value:.2e}") }
            });
            let columns: String =
                latest.clone().map(|value| bars[eighths(value).clamp(0.0, 8.0) as usize]).collect();
            Line::from(format!("{label:>9} {columns}"))
        };
        Paragraph::new((0..height).rev().map(row).collect::<Vec<_>>())
    }
}
