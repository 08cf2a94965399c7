//! A program's output as the lines that a terminal would show, one frame after another.

use rustc_hash::FxHashMap;
use vte::{Params, Parser, Perform};

use crate::format::decode_line;

/// The line that stands between two frames. It is no row under any marks.
pub(super) const FRAME_END: &str = "\x0c";
/// No cursor code goes further than this, and so lines that are further back are final.
const REACH: usize = 1 << 10;
/// So many moves along rows, with none back, show that cells are put in reading order.
const HOPS_IN_ORDER: usize = 8;
/// Stands where the cursor has passed without writing.
const UNWRITTEN: char = '\u{10fffe}';
/// A character in some colour is given a character of its own, from here on in a private plane.
const FIRST_PAINTED: u32 = 0xf0000;
const MOST_PAINTED: usize = 1 << 12;

#[derive(Clone)]
pub(super) struct Line {
    /// The line's number in the output, counted from 1.
    pub number: usize,
    pub text: String,
}

pub(super) struct Screen {
    pub lines: Vec<Line>,
    /// The same lines with a different character for each colour, if any colour is used.
    pub painted: Option<Vec<Line>>,
    /// Whether cells were put in place by moving the cursor, which is followed only as far as is usual.
    pub is_addressed: bool,
}

impl Screen {
    /// If the output `is_cut`, its last line is left out, since it may be only the start of one.
    pub fn new(output: &[u8], is_cut: bool) -> Self {
        let plain = Terminal::show(output, is_cut, false);
        let painted = plain.has_colour.then(|| Terminal::show(output, is_cut, true).shown);
        Self { lines: plain.shown, painted, is_addressed: plain.was_addressed }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Colours {
    ink: u32,
    paper: u32,
    is_reversed: bool,
}

/// A row's line number, and its characters.
type Row = (usize, Vec<char>);

#[derive(Default)]
struct Terminal {
    shown: Vec<Line>,
    /// The rows of the present frame.
    page: Vec<Row>,
    row: usize,
    column: usize,
    line_feeds: usize,
    /// The carriage returns that no line feed has followed yet. On their own, each ends a line.
    returns: usize,
    /// The latest control character, or 0 if something has been printed since.
    latest: u8,
    is_drawn_on: bool,
    /// Whether the cursor has jumped ahead in this frame, so that what it passed over stays to be seen.
    is_addressed: bool,
    was_addressed: bool,
    /// Whether curses has taken the screen. It then draws only what changes, and a line feed only goes down.
    is_managed: bool,
    /// The first and the last of the rows that scroll, which curses uses to move those that are alike.
    scrolled: (usize, usize),
    /// Whether this frame is drawn over an earlier one, and not on a clear screen.
    is_redrawn: bool,
    /// The moves along a row since the screen was cleared, unless there has been one back.
    hops: Option<usize>,
    colours: Colours,
    has_colour: bool,
    palette: Option<FxHashMap<(char, Colours), char>>,
}

impl Terminal {
    fn show(output: &[u8], is_cut: bool, is_painted: bool) -> Self {
        let mut terminal =
            Self { palette: is_painted.then(FxHashMap::default), hops: Some(0), ..Self::default() };
        let mut parser = Parser::new();
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            // A character that was cut in two would have the whole line taken for Latin-1.
            let whole = str::from_utf8(line).err().filter(|error| is_cut && error.error_len().is_none());
            let line = &line[..whole.map_or(line.len(), |error| error.valid_up_to())];
            parser.advance(&mut terminal, decode_line(line).as_bytes());
        }
        terminal.end_lines();
        if is_cut {
            terminal.is_drawn_on &= !terminal.is_addressed;
            terminal.column = 0;
        }
        terminal.show_page();
        terminal
    }

    fn cells(&mut self) -> &mut Vec<char> {
        if self.page.len() <= self.row {
            self.page.resize(self.row + 1, (self.line_feeds + 1, Vec::new()));
        }
        self.page[self.row].0 = self.line_feeds + 1;
        &mut self.page[self.row].1
    }

    fn erase_rest_of_row(&mut self) {
        let column = self.column;
        self.cells().truncate(column);
    }

    fn new_line(&mut self) {
        if !self.is_addressed {
            self.erase_rest_of_row();
        }
        (self.row, self.column, self.line_feeds) = (self.row + 1, 0, self.line_feeds + 1);
        self.is_drawn_on |= !self.is_addressed;
        if self.row >= 2 * REACH {
            self.cells();
            let lines = self.page.drain(..REACH);
            self.shown.extend(lines.map(|(number, cells)| Line { number, text: text(&cells) }));
            self.row -= REACH;
        }
    }

    fn end_lines(&mut self) {
        for _ in 0..std::mem::take(&mut self.returns) {
            self.new_line();
        }
    }

    fn show_page(&mut self) {
        if !std::mem::take(&mut self.is_drawn_on) {
            return;
        }
        if !self.is_addressed {
            self.erase_rest_of_row();
            self.page.truncate(self.row + usize::from(self.column > 0));
        }
        let lines = self.page.iter().map(|(number, cells)| Line { number: *number, text: text(cells) });
        self.shown.extend(lines);
    }

    fn end_frame(&mut self) {
        if self.is_drawn_on {
            self.show_page();
            self.is_redrawn = true;
            self.shown.push(Line { number: self.line_feeds + 1, text: FRAME_END.into() });
        }
        self.is_addressed = self.is_managed;
    }

    /// Turns the rows that scroll by one, and empties the row that has come round.
    fn scroll(&mut self, turn: fn(&mut [Row], usize), emptied: usize) {
        let (first, last) = self.scrolled;
        self.page.resize(self.page.len().max(last + 1), (self.line_feeds + 1, Vec::new()));
        turn(&mut self.page[first..=last], 1);
        self.page[emptied].1.clear();
    }

    fn clear(&mut self) {
        self.end_frame();
        self.page.clear();
        (self.is_redrawn, self.hops) = (false, Some(0));
        (self.row, self.column) = (0, 0);
    }

    fn go_to(&mut self, row: usize, column: usize) {
        // On a clear screen, cells may be put in any order. Unless they have come in reading order, the next frame
        // then starts with one that is put twice.
        let is_written = self
            .page
            .get(row)
            .and_then(|(_, cells)| cells.get(column))
            .is_some_and(|&cell| cell != UNWRITTEN);
        let is_back = row < self.row || (row, column) == (0, 0);
        let is_ordered =
            !self.is_addressed || self.is_redrawn || self.is_managed || self.hops >= Some(HOPS_IN_ORDER);
        let starts_frame = if is_ordered { is_back } else { is_written };
        self.hops = self
            .hops
            .filter(|_| !is_back || !self.is_drawn_on)
            .map(|hops| hops + usize::from(row == self.row));
        if starts_frame {
            self.end_frame();
            self.is_addressed = self.is_managed || column > 0;
        } else if (row, column) != (self.row, self.column) {
            self.is_addressed = true;
        }
        self.was_addressed |= self.is_addressed;
        (self.row, self.column) = (row.min(2 * REACH - 1), column.min(REACH));
    }

    fn set_colours(&mut self, params: &Params) {
        let mut codes = params.iter().flatten().map(|&code| u32::from(code));
        while let Some(code) = codes.next() {
            let mut extended = || {
                let parts = if codes.next() == Some(2) { 3 } else { 1 };
                codes.by_ref().take(parts).fold(1, |colour, part| colour << 8 | part & 0xff)
            };
            match code {
                0 => self.colours = Colours::default(),
                7 | 27 => self.colours.is_reversed = code == 7,
                30..=37 | 90..=97 => self.colours.ink = code,
                40..=47 | 100..=107 => self.colours.paper = code,
                38 => self.colours.ink = extended(),
                48 => self.colours.paper = extended(),
                39 => self.colours.ink = 0,
                49 => self.colours.paper = 0,
                _ => {}
            }
        }
        self.has_colour |= self.colours != Colours::default();
    }

    /// Digits keep their look, so that headings can still be read.
    fn painted(&mut self, symbol: char) -> char {
        let shows_ink = symbol != ' ' || self.colours.is_reversed;
        let colours = Colours { ink: if shows_ink { self.colours.ink } else { 0 }, ..self.colours };
        match &mut self.palette {
            Some(palette) if colours != Colours::default() && !symbol.is_ascii_digit() => {
                let next = char::from_u32(FIRST_PAINTED + palette.len().min(MOST_PAINTED) as u32);
                *palette.entry((symbol, colours)).or_insert(next.unwrap_or(symbol))
            }
            _ => symbol,
        }
    }
}

fn text(cells: &[char]) -> String {
    cells.iter().map(|&cell| if cell == UNWRITTEN { ' ' } else { cell }).collect()
}

impl Perform for Terminal {
    fn print(&mut self, symbol: char) {
        self.end_lines();
        let (symbol, column) = (self.painted(symbol), self.column);
        let cells = self.cells();
        if cells.len() <= column {
            cells.resize(column + 1, UNWRITTEN);
        }
        cells[column] = symbol;
        (self.column, self.is_drawn_on, self.latest) = (column + 1, true, 0);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' if self.is_managed && self.row == self.scrolled.1 => {
                self.scroll(<[_]>::rotate_left, self.row)
            }
            b'\n' if self.is_managed => self.row = (self.row + 1).min(2 * REACH - 1),
            b'\n' => {
                self.returns = 0;
                self.new_line();
            }
            b'\r' if self.is_addressed => self.column = 0,
            b'\r' => self.returns += usize::from(self.latest != b'\n'),
            b'\t' => {
                self.end_lines();
                // Real tab stops would part the first cell from the second by another width than the rest.
                let is_field_empty = self.column == 0 || self.latest == b'\t';
                (0..=usize::from(is_field_empty)).for_each(|_| self.print(' '));
            }
            b'\x08' => self.column = self.column.saturating_sub(1),
            b'\x0c' => self.clear(),
            // The bell and the shifts between character sets show nothing.
            b'\x07' | b'\x0e' | b'\x0f' => {}
            // A program that prints a cell's number as a character has to be told so.
            _ => self.print(byte.into()),
        }
        self.latest = byte;
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        let number = |place: usize| params.iter().nth(place).map_or(0, |param| usize::from(param[0]));
        let (count, row, column) = (number(0).max(1), self.row, self.column);
        if matches!(action, 'm' | 'K') {
            self.end_lines();
        }
        let column = if std::mem::take(&mut self.returns) > 0 { 0 } else { column };
        match action {
            'H' | 'f' => self.go_to(count - 1, number(1).max(1) - 1),
            'A' => self.go_to(row.saturating_sub(count), column),
            'F' => self.go_to(row.saturating_sub(count), 0),
            'B' => self.go_to(row + count, column),
            'E' => self.go_to(row + count, 0),
            'd' => self.go_to(count - 1, column),
            'C' => self.go_to(row, column + count),
            'D' => self.column = column.saturating_sub(count),
            'G' => self.column = (count - 1).min(REACH),
            'J' if number(0) > 0 => self.clear(),
            'J' => {
                self.erase_rest_of_row();
                self.page.truncate(row + 1);
                self.is_redrawn &= (row, column) != (0, 0);
            }
            'K' if number(0) == 0 => self.erase_rest_of_row(),
            'K' => {
                let erased = if number(0) == 1 { column + 1 } else { usize::MAX };
                self.cells().iter_mut().take(erased).for_each(|cell| *cell = UNWRITTEN);
            }
            'r' => {
                (self.is_managed, self.was_addressed) = (true, true);
                self.end_frame();
                self.scrolled = ((count - 1).min(REACH), number(1).max(count).min(REACH + 1) - 1);
            }
            'm' => self.set_colours(params),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'c') => self.clear(),
            ([], b'M') if self.is_managed && self.row == self.scrolled.0 => {
                self.scroll(<[_]>::rotate_right, self.row)
            }
            ([], b'M') => self.go_to(self.row.saturating_sub(1), self.column),
            _ => {}
        }
    }
}
