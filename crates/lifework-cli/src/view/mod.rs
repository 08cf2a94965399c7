//! The terminal viewer.
//!
//! [`App`] is the whole state, and knows no thread and no terminal: events and finished jobs go in,
//! and pictures and new jobs come out. This file joins it to a thread that reads the keys and one
//! that runs the world, and sleeps whenever neither has anything to say.

mod answers;
mod app;
mod field;
mod input;
mod panels;
mod prompt;
mod selecting;
mod terminal;

#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result};
pub use app::{App, Preferences};
use lifework_viewer::{Done, Job, Simulation};
use ratatui::crossterm::event::{self, Event};
pub use terminal::window_size;

/// Pictures are drawn no more often than this, which spares a slow connection.
const SHORTEST_FRAME: Duration = Duration::from_millis(15);

enum Message {
    Input(io::Result<Event>),
    Done(Done),
}

pub fn run(mut app: App) -> Result<()> {
    let mut screen = terminal::Screen::enter()?;
    let ((sender, messages), (jobs, job_receiver)) = (mpsc::channel(), mpsc::channel::<Job>());
    let input_sender = sender.clone();
    thread::Builder::new()
        .spawn(move || while input_sender.send(Message::Input(event::read())).is_ok() {})?;
    #[cfg(unix)]
    {
        let (sender, gone) = (sender.clone(), Message::Input(Err(io::Error::other("the terminal has gone"))));
        thread::Builder::new().spawn(move || terminal::wait_for_hang_up() && sender.send(gone).is_ok())?;
    }
    thread::Builder::new().stack_size(crate::STACK_BYTES).spawn(move || {
        let mut simulation = Simulation::default();
        job_receiver.into_iter().try_for_each(|job| sender.send(Message::Done(simulation.run(job))).ok())
    })?;

    let (mut next_frame, mut is_stale) = (Instant::now(), true);
    while app.ending.is_none() {
        let now = Instant::now();
        if let Some(job) = app.viewer.next_job(now) {
            jobs.send(job).ok().context("the simulation has stopped")?;
        }
        app.copied.take().map_or(Ok(()), |text| terminal::set_clipboard(&text))?;
        if is_stale && now >= next_frame {
            screen.0.draw(|frame| app.draw(frame))?;
            (next_frame, is_stale) = (Instant::now() + SHORTEST_FRAME, false);
        }
        let message = match app.viewer.job_due().into_iter().chain(is_stale.then_some(next_frame)).min() {
            Some(time) => messages.recv_timeout(time.saturating_duration_since(Instant::now())),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        match message {
            Ok(Message::Input(event)) => is_stale |= app.handle(event.context("cannot read the keyboard")?),
            Ok(Message::Done(done)) => is_stale |= app.receive(done),
            Err(_) => {}
        }
    }
    app.ending.unwrap_or(Ok(())).map_err(Into::into)
}
