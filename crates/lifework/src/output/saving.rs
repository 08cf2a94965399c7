//! Saving a world as a file, without dropping what its future depends on.

use std::path::Path;

use crate::error::printable;
use crate::format::{golly_differences, size_warning};
use crate::{Error, Format, Hint, OutputFile, Result, Warning, World};

impl World {
    /// Writes a file, whole or not at all, in the format that its extension names.
    ///
    /// A further `.gz`, as in `gun.mc.gz`, compresses it. A pattern format that would drop the states, rule,
    /// grid or chance is refused; [`save_as`](Self::save_as) writes it all the same. A picture promises only
    /// cells. The file that the world was read from is never replaced with less than it holds.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_as(&path, self.format_for(path.as_ref())?)
    }

    /// Like [`save`](Self::save), in this format whatever it drops. [`warnings_for`](Self::warnings_for)
    /// lists that.
    pub fn save_as(&self, path: impl AsRef<Path>, format: Format) -> Result<()> {
        self.origin().check_replacing(path.as_ref(), format)?;
        let mut file = OutputFile::create(path)?;
        self.write(format, &mut file)?;
        file.commit()
    }

    /// The format that [`save`](Self::save) gives a file of this name, at this generation or any later one.
    /// Asking before a long run shows at once if the file would be refused.
    pub fn format_for(&self, path: &Path) -> Result<Format> {
        let format = Format::for_saving(path)?;
        let losses = format.losses(self.rule(), self.grid(), self.chance()).join(" or ");
        let fixed = if format == Format::Packed { ", and is read as 80x40 with dead edges" } else { "" };
        let refusal = Error::unsupported(format!(
            "{format} does not record {losses}{fixed}; end the name with .rle or .mc, which keep everything"
        ));
        match losses.is_empty() {
            true => Ok(format),
            false => Err(refusal.hinting(Hint::OutputFormat).at(printable(&path.to_string_lossy()))),
        }
    }

    /// What would make a run from a pattern file in this format differ from a run of this world, here or in
    /// Golly, in messages fit to show to a person. A picture or a report has none.
    ///
    /// With `minds_generation` that includes a generation other than 0, even where it only changes the count.
    ///
    /// ```
    /// use lifework::{Format, Loader};
    ///
    /// let world = Loader::default().rule("B36/S23")?.find("glider")?;
    /// assert!(world.warnings_for(Format::Rle, true).is_empty());
    /// assert!(world.warnings_for(Format::Cells, true)[0].to_string().contains("the rule B36/S23"));
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn warnings_for(&self, format: Format, minds_generation: bool) -> Vec<Warning> {
        if format.is_picture() || format.is_report() {
            return Vec::new();
        }
        let mut losses = format.losses(self.rule(), self.grid(), self.chance());
        if minds_generation && *self.generation() != 0 && !format.keeps_everything() {
            losses.push(format!("the generation {}", self.generation()));
        }
        let message = format!("{format} does not record {}; rle and mc keep everything", losses.join(" or "));
        let loss = (!losses.is_empty()).then(|| Warning::new(message));
        let frame = (format == Format::Packed).then(|| self.grid().frame(self.bounds())).flatten();
        let size = frame.and_then(|frame| size_warning(frame.width(), frame.height()));
        let written_rule = format.keeps_rule().then(|| self.rule());
        let in_golly = golly_differences(format, written_rule, self.grid(), || self.bounds_with_marks());
        size.into_iter().chain(loss).chain(in_golly).collect()
    }
}
