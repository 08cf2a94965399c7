//! The viewer in a terminal: the shared state, and what only a terminal has.

use std::collections::VecDeque;

use anyhow::{Result, anyhow};
use lifework::{Hint, Loader, World};
use lifework_viewer::{Ages, Error, Screen, Viewer};
use ratatui::crossterm::event::Event;
use ratatui::layout::Size;

use super::prompt::{Prompt, Question};
use crate::hints;
use crate::interrupt::Interrupted;

const GRAPH_ROWS: u16 = 5;

pub struct Preferences {
    pub is_ascii: bool,
    pub has_colour: bool,
    pub reseeds: bool,
    /// The density of a new soup.
    pub density: f64,
    /// Finds the rules and patterns that are asked for.
    pub loader: Loader,
}

pub struct App {
    pub(super) viewer: Viewer,
    pub(super) ages: Ages,
    pub(super) preferences: Preferences,
    pub(super) shows_graph: bool,
    pub(super) shows_keys: bool,
    pub(super) prompt: Option<Prompt>,
    /// A message, shown in place of the status until the next key.
    pub(super) notice: Option<String>,
    /// Events that wait for the viewer to be current.
    pub(super) held: VecDeque<Event>,
    /// RLE that waits to be given to the terminal's clipboard.
    pub(super) copied: Option<Vec<u8>>,
    pub(super) ending: Option<Result<(), Interrupted>>,
}

impl App {
    pub fn new(world: World, preferences: Preferences, window: Size, is_playing: bool) -> Result<Self> {
        let warning = world.hinted_warnings().first().map(hints::warning);
        Ok(Self {
            viewer: Viewer::new(&world, screen(window, false, &preferences), (), is_playing)?,
            ages: Ages::default(),
            preferences,
            shows_graph: false,
            shows_keys: false,
            prompt: None,
            notice: warning.map(|warning| format!("warning: {warning}")),
            held: VecDeque::new(),
            copied: None,
            ending: None,
        })
    }

    /// The grid that fills a window with half blocks.
    pub fn cells_filling(window: Size) -> (u64, u64) {
        (window.width.max(1).into(), 2 * u64::from(window.height.max(2) - 1))
    }

    pub(super) fn resize(&mut self, window: Size) {
        self.viewer.camera.screen = screen(window, self.shows_graph, &self.preferences);
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.prompt = Some(Prompt { question, answer: String::new() });
    }

    /// Takes up a pattern, to be placed with the cursor or the mouse.
    pub(super) fn pick_up(&mut self, pattern: &World) -> Result<()> {
        self.viewer.pick_up(&pattern.pattern()?).map_err(worded)?;
        let caution = pattern.hinted_warnings().first().map(hints::warning);
        self.notice = Some(caution.unwrap_or_else(|| {
            "move it, then enter or a click places it; t turns, m mirrors, esc drops".into()
        }));
        Ok(())
    }
}

/// The characters above the status line and any graph.
fn screen(window: Size, shows_graph: bool, preferences: &Preferences) -> Screen {
    let graph = if shows_graph && window.height > 2 * GRAPH_ROWS { GRAPH_ROWS } else { 0 };
    let (width, height) = (window.width, window.height.saturating_sub(1 + graph));
    Screen { width, height, tallness: 1, detail: (!preferences.is_ascii).into() }
}

pub(super) fn worded(error: Error) -> anyhow::Error {
    match error {
        Error::World(error) if error.hints().contains(&Hint::CommonRule) => anyhow!("{error}, which R sets"),
        Error::World(error) => error.into(),
        Error::BeforeStart { earliest, was_edited } => {
            let advice = if was_edited { ", where it was edited; u undoes that" } else { "" };
            anyhow!("this run starts at generation {earliest}{advice}")
        }
        Error::NothingToUndo => anyhow!("there is nothing to undo"),
        Error::NothingToRedo => anyhow!("there is nothing to redo"),
        Error::NoSelection => anyhow!("nothing is selected; v starts a selection, and A selects all"),
        Error::NothingCopied => anyhow!("nothing has been copied; y copies the selection"),
        Error::NothingToPlace => anyhow!("the pattern has no live cell"),
        Error::OverlapsItself => anyhow!("the cells would go round the grid and fall on each other"),
        Error::TooFarToDraw => anyhow!("zoom in to draw"),
    }
}
