//! The colours of states, and their places in a picture's palette.

use super::Theme;
use crate::Rule;
use crate::rule::mix;

/// The marks of History and Super, in the hues by which their users know them.
const MARKS: [u32; 26] = [
    0x0d1117, 0x3cf05a, 0x1c2fa0, 0xf5d9f5, 0xe8322e, 0xf5e63c, 0x707070, 0xff6eb4, 0x862d96, 0x28b9f5,
    0x14487d, 0x46dccd, 0x147846, 0xffffff, 0xfa6446, 0xf58773, 0xd27396, 0xfaa51e, 0xf0dcb4, 0x32f0f0,
    0xbebebe, 0xbef582, 0xfab4c3, 0x28f58c, 0x1a1e26, 0xf51e82,
];

impl Theme {
    /// The red, green and blue of each of a rule's states.
    ///
    /// A rule file's own colours are used where it has them. Those colours, and the marks of History and
    /// Super, are chosen for a dark background, so they get one in either theme.
    pub fn colours(self, rule: &Rule) -> Vec<[u8; 3]> {
        let theme = self.for_rule(rule);
        let ([dead, alive, ..], states) = (theme.basics(), rule.states());
        let fading = match theme {
            Self::Light => [[30, 90, 200], [200, 70, 150], [250, 200, 130]],
            Self::Dark => [[60, 150, 250], [190, 80, 200], [110, 40, 50]],
        };
        let colour = |state: usize| match state {
            _ if rule.has_marks() => std::array::from_fn(|part| MARKS[state].to_be_bytes()[1 + part]),
            0 => dead,
            1 => alive,
            _ => {
                let (step, steps) = (2 * (state - 2), (states - 3).max(2));
                let half = usize::from(step > steps);
                mix(fading[half], fading[half + 1], step - half * steps, steps)
            }
        };
        let own = |state: usize| rule.file()?.colours.get(&(state as u8)).copied();
        (0..states).map(|state| own(state).unwrap_or_else(|| colour(state))).collect()
    }

    fn for_rule(self, rule: &Rule) -> Self {
        let has_own_colours = rule.file().is_some_and(|file| !file.colours.is_empty());
        if rule.has_marks() || has_own_colours { Self::Dark } else { self }
    }
}

/// Dead, then each live state's shades from faint to full, then lines, then what is outside the grid.
pub(super) struct Palette {
    /// Red, green and blue for each place.
    pub colours: Vec<u8>,
    pub line: u8,
    pub outside: u8,
    shades: u8,
    /// The place of each state's full colour.
    places: Vec<u8>,
}

impl Palette {
    pub fn new(theme: Theme, rule: &Rule) -> Self {
        const MOST_SHADES: usize = 29;
        const ROOM: usize = 253;
        let (states, [usual_dead, _, mut line, outside]) =
            (theme.colours(rule), theme.for_rule(rule).basics());
        let shades = (ROOM / (states.len() - 1)).clamp(1, MOST_SHADES);
        let shaded = states[1..].iter().flat_map(|&full| (1..=shades).map(move |step| (full, step)));
        let mut colours = vec![states[0]];
        colours.extend(shaded.take(ROOM).map(|(full, step)| mix(states[0], full, step, shades)));
        // The last two of 256 states have no place, and take the nearest colour.
        let distance = |one: [u8; 3], other: [u8; 3]| {
            (0..3).map(|part| u32::from(one[part].abs_diff(other[part]))).sum::<u32>()
        };
        let nearest = |state: usize| {
            (1..colours.len()).min_by_key(|&place| distance(colours[place], states[state])).unwrap_or(0)
        };
        let places = (0..states.len())
            .map(|state| if state * shades <= ROOM { state * shades } else { nearest(state) } as u8)
            .collect();
        if states[0] != usual_dead {
            line = mix(states[0], [128; 3], 1, 6);
        }
        let count = colours.len() as u8;
        colours.extend([line, outside]);
        Self { colours: colours.concat(), line: count, outside: count + 1, shades: shades as u8, places }
    }

    /// The place for a live fraction in some state. Large patterns are mostly empty, so even the least shows
    /// clearly.
    #[inline]
    pub fn shade(&self, state: u8, density: f32) -> u8 {
        match density {
            _ if state == 0 || density == 0.0 => 0,
            1.0 => self.places[usize::from(state)],
            _ => {
                let shade =
                    (f32::from(self.shades) * (0.45 + 0.55 * density.sqrt().sqrt())).round().max(1.0) as u8;
                self.places[usize::from(state)] - self.shades + shade
            }
        }
    }
}
