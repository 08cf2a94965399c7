//! Taking over the terminal, and giving it back however the program ends.

use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};
use ratatui::layout::Size;

use crate::interrupt;

pub fn window_size() -> io::Result<Size> {
    terminal::size().map(Size::from)
}

/// Sets the clipboard by the sequence OSC 52, which also works over SSH. A terminal that lacks it shows
/// nothing.
pub(super) fn set_clipboard(text: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    write!(out, "\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))?;
    out.flush()
}

/// Waits until the terminal has gone, and tells whether it has or whether that cannot be known.
///
/// Crossterm takes the end of its input for a reason to read again, and would do so for ever.
#[cfg(unix)]
pub(super) fn wait_for_hang_up() -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
        && watched[0].revents().contains(PollFlags::HUP)
}

/// The [`Terminal`] is never dropped, since that panics if the terminal has gone.
pub(super) struct Screen(pub ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>);

impl Screen {
    pub fn enter() -> io::Result<Self> {
        interrupt::before_leaving(restore_for_good);
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore_for_good();
            report(panic);
            // The other threads would go on with no screen.
            std::process::exit(101);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let screen = Self(ManuallyDrop::new(Terminal::new(backend)?));
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            terminal::Clear(terminal::ClearType::All),
            EnableMouseCapture,
            EnableBracketedPaste
        )?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Gives the terminal back. Failures are ignored, since they mean that the terminal is gone.
fn restore() {
    let _ = execute!(
        io::stdout(),
        DisableBracketedPaste,
        DisableMouseCapture,
        style::ResetColor,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

/// Keeps stdout locked afterwards, so that no other thread draws on the restored screen.
fn restore_for_good() {
    std::mem::forget(io::stdout().lock());
    restore();
}
