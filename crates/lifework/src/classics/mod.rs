//! The built-in patterns.

mod list;

/// A famous pattern of Conway's rule, which is built in. [`Loader::classic`](crate::Loader::classic) loads it.
///
/// ```
/// use lifework::{Classic, ClassicKind, Loader};
///
/// let gun = Classic::named("Gosper gun").unwrap();
/// assert_eq!((gun.name(), gun.kind(), gun.year()), ("gosper-gun", ClassicKind::Gun, Some(1970)));
/// assert_eq!(Loader::default().classic(gun)?.population(), 36);
/// # Ok::<(), lifework::Error>(())
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Classic {
    name: &'static str,
    title: &'static str,
    kind: ClassicKind,
    description: &'static str,
    finder: Option<&'static str>,
    year: Option<u16>,
    /// Rows of `.` and `O`, parted by white space.
    picture: &'static str,
}

crate::named::named! {
    /// What a [`Classic`] does.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum ClassicKind: "kind of pattern" {
        /// A pattern that never changes.
        StillLife = "still-life",
        /// A pattern that recurs in place.
        Oscillator = "oscillator",
        /// A pattern that recurs somewhere else.
        Spaceship = "spaceship",
        /// A pattern that sends out spaceships for ever.
        Gun = "gun",
        /// A small pattern that takes long to settle.
        Methuselah = "methuselah",
    }
}

impl Classic {
    /// Every built-in pattern, grouped by kind.
    pub fn all() -> &'static [Self] {
        list::CLASSICS
    }

    /// The pattern with this name or title. Case, spaces, hyphens, underscores and apostrophes do not count.
    pub fn named(name: &str) -> Option<&'static Self> {
        let wanted = key(name);
        Self::all().iter().find(|classic| classic.keys().contains(&wanted))
    }

    /// The pattern that `name` is most likely a slip for, if any is close.
    pub(crate) fn nearest(name: &str) -> Option<&'static Self> {
        let wanted = key(name);
        let likeness = |known: &str| {
            let is_start = wanted.len() >= 4 && known.starts_with(&wanted);
            strsim::normalized_damerau_levenshtein(known, &wanted) + if is_start { 0.5 } else { 0.0 }
        };
        let scores =
            Self::all().iter().flat_map(|classic| classic.keys().map(|key| (likeness(&key), classic)));
        let (score, classic) = scores.max_by(|left, right| left.0.total_cmp(&right.0))?;
        (score > 0.6).then_some(classic)
    }

    fn keys(&self) -> [String; 2] {
        [self.name, self.title].map(key)
    }

    /// The short name, such as `lwss`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The name in full, such as `Lightweight spaceship`.
    pub fn title(&self) -> &str {
        self.title
    }

    /// What the pattern does.
    pub fn kind(&self) -> ClassicKind {
        self.kind
    }

    /// One line about the pattern.
    pub fn description(&self) -> &str {
        self.description
    }

    /// Who found the pattern, where that is on record.
    pub fn finder(&self) -> Option<&str> {
        self.finder
    }

    /// When the pattern was found, where that is on record.
    pub fn year(&self) -> Option<u16> {
        self.year
    }

    /// A pattern file, so that it is placed as one would be, and its credit goes along when it is saved.
    pub(crate) fn to_rle(&self) -> String {
        let rows: Vec<&str> = self.picture.split_whitespace().collect();
        let (width, height) = (rows[0].len(), rows.len());
        let runs = rows.join("$").replace('.', "b").replace('O', "o");
        let credit = self.finder.map(|finder| format!("#O {finder}\n")).unwrap_or_default();
        format!("#N {}\n{credit}#C {}\nx = {width}, y = {height}\n{runs}!", self.title, self.description)
    }
}

fn key(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_', '\'', '’'], "")
}
