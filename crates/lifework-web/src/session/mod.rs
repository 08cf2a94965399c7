//! The world on a screen: opening it, running it, and keeping it.

mod actions;
mod gallery;
mod pointer;
mod status;

use std::time::Duration;

use lifework::{Engine, Integer, Pattern, Rect, Theme, World};
use lifework_viewer::{Colouring, PixelCamera, Simulation, Viewer};
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::error::{Error, Result, warnings};
use crate::request::{Request, filled_in, settings, unpack};
use pointer::Gesture;

/// The worker hears the controls at least this often, unless a single call into the library takes longer.
const LONGEST_WORK: Duration = Duration::from_millis(12);

/// A viewer, with the simulation that it drives.
#[wasm_bindgen]
pub struct Session {
    viewer: Viewer,
    simulation: Simulation,
    view: PixelCamera,
    colouring: Colouring,
    follows: bool,
    /// What the view was fitted to, until the user moves it. A resized view is fitted to this again.
    fitted: Option<Rect>,
    gesture: Option<Gesture>,
    /// The engine that was asked for. A world that is opened chooses its own.
    engine: Engine,
}

#[wasm_bindgen]
impl Session {
    /// The empty plane.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self> {
        let view = PixelCamera::new((1.0, 1.0));
        Ok(Self {
            viewer: Viewer::new(&World::default(), view.camera().screen, false)?,
            simulation: Simulation::default(),
            view,
            colouring: Colouring::default(),
            follows: false,
            fitted: None,
            gesture: None,
            engine: Engine::Auto,
        })
    }

    /// Shows another world, and gives its warnings. After an error the last world is as it was.
    pub fn open(&mut self, request: Ts<Request>, content: &[u8], title: &str) -> Result<Vec<String>> {
        let world = request.to_rust()?.load(content)?;
        let warnings = warnings(world.hinted_warnings());
        self.catch_up()?;
        self.viewer.open(world, title);
        (self.gesture, self.follows) = (None, false);
        (self.engine, self.simulation.settings) = (Engine::Auto, None);
        self.colouring.forget_ages();
        self.fit();
        Ok(warnings)
    }

    /// Takes up a pattern, to be placed by a click.
    #[wasm_bindgen(js_name = pickUp)]
    pub fn pick_up(&mut self, request: Ts<Request>, content: &[u8]) -> Result<Vec<String>> {
        let world = request.to_rust()?.load(content)?;
        self.viewer.pick_up(&world.pattern()?)?;
        Ok(warnings(world.hinted_warnings()))
    }

    /// Gives the cells another rule, grid or chance, as `life` does for a file with those options.
    pub fn change(&mut self, request: Ts<Request>) -> Result<Vec<String>> {
        self.catch_up()?;
        let (request, old) = (request.to_rust()?, self.viewer.world());
        let mut plain = old.try_clone()?;
        plain.set_chance(None)?;
        let world = request.loader()?.parse(pack(&plain)?)?;
        let (warnings, is_regridded) = (warnings(world.hinted_warnings()), world.grid() != old.grid());
        self.viewer.edit(|old| {
            *old = world;
            Ok(())
        })?;
        (self.engine, self.simulation.settings) = (Engine::Auto, None);
        if is_regridded {
            self.viewer.editor.selection = None;
            self.fit();
        }
        Ok(warnings)
    }

    /// Forces an engine, which changes only the speed.
    #[wasm_bindgen(js_name = setEngine)]
    pub fn set_engine(&mut self, name: &str) -> Result<()> {
        let engine = name.parse()?;
        self.catch_up()?;
        self.viewer.world().try_clone()?.set_settings(settings().engine(engine))?;
        (self.engine, self.simulation.settings) = (engine, Some(settings().engine(engine)));
        self.viewer.restart_simulation();
        Ok(())
    }

    /// Sets the colours.
    #[wasm_bindgen(js_name = setLook)]
    pub fn set_look(&mut self, is_dark: bool, is_plain: bool) {
        self.colouring.theme = if is_dark { Theme::Dark } else { Theme::Light };
        self.colouring.is_plain = is_plain;
    }

    /// Sets the speed, from 0.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, notch: isize) {
        let playback = &mut self.viewer.playback;
        playback.change_speed(notch - playback.notch().0 as isize);
    }

    /// Heads for a generation, such as `100` or `2^64`.
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&mut self, generation: &str) -> Result<()> {
        let generation = filled_in::<Integer>(generation)?.ok_or(Error("give a generation".into()))?;
        self.finish_job()?;
        Ok(self.viewer.go_to(generation)?)
    }

    /// Does some of any work that is due, and says whether the picture has changed.
    pub fn work(&mut self) -> Result<bool> {
        self.viewer.camera = self.view.camera();
        if let Some(job) = self.viewer.next_job(Instant::now()) {
            self.simulation.start(job);
        }
        if self.simulation.proceed(LONGEST_WORK) { self.finish_job() } else { Ok(false) }
    }

    /// The milliseconds until there is more [work](Self::work), if there will be any.
    #[wasm_bindgen(js_name = idleTime)]
    pub fn idle_time(&self) -> Option<f64> {
        let is_unfinished = !self.viewer.is_current() && !self.viewer.playback.is_playing;
        if self.viewer.playback.goal.is_some() || is_unfinished {
            return Some(0.0);
        }
        self.viewer.job_due().map(|due| due.saturating_duration_since(Instant::now()).as_secs_f64() * 1000.0)
    }

    /// The world or its selection, packed.
    pub fn world(&mut self, only_selection: bool) -> Result<Vec<u8>> {
        self.catch_up()?;
        match only_selection {
            true => pack(&self.viewer.selected()?.at(0, 0).world()?),
            false => pack(self.viewer.world()),
        }
    }

    /// What was last copied, as RLE, unless it is too large for a clipboard.
    pub fn copied(&self) -> Result<Option<String>> {
        const MOST_CELLS: u64 = 2_000_000;
        let fits = |pattern: &&Pattern| pattern.population() <= MOST_CELLS;
        let Some(pattern) = self.viewer.editor.clipboard.as_ref().filter(fits) else { return Ok(None) };
        // `to_bytes` would add every format's writer to the download before the first frame.
        let mut rle = Vec::new();
        pattern.at(0, 0).world()?.write_rle(&mut rle)?;
        Ok(Some(String::from_utf8_lossy(&rle).into()))
    }

    /// One of the viewer's stages, packed.
    pub fn stage(&self, index: usize) -> Result<Option<Vec<u8>>> {
        self.viewer.stages()[index].map(pack).transpose()
    }

    /// Brings back what [`stage`](Self::stage) packed, straight after the same world has been opened.
    pub fn restore(
        &mut self,
        start: Option<Vec<u8>>,
        edited: Option<Vec<u8>>,
        latest: Option<Vec<u8>>,
    ) -> Result<()> {
        let [start, edited, latest] =
            [start, edited, latest].map(|stage| stage.as_deref().map(unpack).transpose());
        self.viewer.restore([start?, edited?, latest?]);
        self.fit();
        Ok(())
    }
}

impl Session {
    /// Copies the generation shown out of its engine, so that it can be edited or saved.
    fn catch_up(&mut self) -> Result<()> {
        self.finish_job()?;
        self.viewer.catch_up();
        while !self.viewer.is_current() {
            self.work()?;
        }
        Ok(())
    }

    /// Takes in what the job in hand has done, which a change of course would drop. Says if the picture
    /// changed.
    fn finish_job(&mut self) -> Result<bool> {
        let Some(done) = self.simulation.finish() else { return Ok(false) };
        let has_changed = self.viewer.receive(done)?;
        self.follow();
        Ok(has_changed)
    }

    fn fit(&mut self) {
        self.fitted = self.viewer.frame_to_fit();
        self.view.fit(&Rect::new(-1, -1, 2, 2), false);
        self.fit_again();
    }

    fn fit_again(&mut self) {
        if let Some(frame) = &self.fitted {
            self.view.fit(frame, self.fitted == self.viewer.world().grid().extent());
        }
        self.viewer.camera = self.view.camera();
    }

    fn follow(&mut self) {
        if let Some(live) = self.viewer.figures().bounds.as_ref().filter(|_| self.follows) {
            self.view.follow(live);
            self.fitted = None;
        }
    }
}

/// Everything about a world, for another worker, a link or a later visit.
fn pack(world: &World) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    world.write_compact(&mut bytes)?;
    Ok(bytes)
}
