//! `--place`: patterns that are added to a world.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use lifework::{Integer, Pattern, RuleFamily, Transform, World};

use super::values;

/// `PATTERN@X,Y[:TRANSFORM][+N]`
#[derive(Debug, Clone)]
pub struct Placement {
    pub pattern: PathBuf,
    corner: (Integer, Integer),
    transform: Transform,
    generations: Integer,
}

impl FromStr for Placement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const ADVICE: &str = "write the pattern, @, and where its top left corner goes, like glider@-5,0 or glider@-5,0:rot90+2";
        let (pattern, place) =
            text.rsplit_once('@').filter(|(pattern, _)| !pattern.is_empty()).context(ADVICE)?;
        let (x, rest) = place.split_once(',').context(ADVICE)?;
        let rest = rest.trim().strip_prefix('+').unwrap_or(rest);
        let (rest, generations) = rest.split_once('+').unwrap_or((rest, "0"));
        ensure!(!generations.contains(':'), ADVICE);
        let (y, transform) = rest.split_once(':').unwrap_or((rest, "identity"));
        // A further comma would be read as parting thousands.
        let line = |line: &str| line.trim().parse::<Integer>().ok().filter(|_| !line.contains(','));
        Ok(Self {
            pattern: pattern.into(),
            corner: line(x).zip(line(y)).context(ADVICE)?,
            transform: transform.trim().parse()?,
            generations: values::generations(generations)?,
        })
    }
}

impl Placement {
    /// The pattern runs alone on the world's own grid, and under its rule.
    pub fn add(&self, pattern: &Pattern, world: &mut World) -> Result<()> {
        let mut alone = world.try_clone()?;
        // Noise would fill the rest of the grid, and that would be pasted too.
        alone.set_chance(None)?;
        // The pattern runs on from its own turn, which may not be the world's.
        let takes_turns = [RuleFamily::Alternating, RuleFamily::Margolus].contains(&pattern.rule().family());
        let apart = world.generation() - pattern.world()?.generation();
        if takes_turns && &(&apart >> 1u32) << 1u32 != apart {
            alone.set_pattern(&Pattern::default())?;
            alone.advance(1)?;
        }
        alone.set_pattern(&pattern.transform(self.transform)?.at(&self.corner.0, &self.corner.1))?;
        alone.advance(&self.generations)?;
        ensure!(
            alone.has_live_background() == world.has_live_background(),
            "under {} the background alternates; advance the pattern by an even number",
            world.rule()
        );
        Ok(world.paste(&alone.pattern()?)?)
    }
}
