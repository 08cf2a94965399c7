//! An identity, in words.

use std::io::{self, Write};

use lifework::{Cycle, Fate, GrowthOrder, Identity, Mechanism, ObjectCount, Place, Rule};

use crate::table::{Style, Table, number};

pub const NO_PLACES: &str =
    "there are places only for a pattern that settles into objects which can be told apart";
const USUAL_LIMIT: u64 = 1_000_000;

type Line = (&'static str, Option<String>);

pub fn describe(
    identity: &Identity,
    limit: Option<u64>,
    with_places: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let of_what = match identity.fate() {
        Fate::Ash => " (of the population)",
        Fate::Grows => " (of the growth)",
        _ => "",
    };
    let is_irregular = identity.fate() == Fate::Unknown;
    let mut lines = vec![
        ("Name", identity.name().map(Into::into)),
        ("Fate", Some(format!("{}{}", identity.fate(), meaning(identity, limit)))),
        (
            "Growth",
            identity
                .growth_order()
                .filter(|_| is_irregular)
                .map(|order| format!("{order} so far, on average")),
        ),
        ("Lifespan", identity.lifespan().map(|lifespan| lifespan.to_string())),
        ("Population", identity.population().map(|population| population.to_string())),
        ("Period", identity.period().map(|period| format!("{period}{of_what}"))),
        ("Speed", identity.speed().zip(identity.displacement()).map(speed)),
    ];
    lines.extend(identity.cycle().into_iter().flat_map(|cycle| cycle_lines(cycle, identity.fate())));
    lines.extend(identity.mechanism().into_iter().flat_map(mechanism_lines));
    lines.push(("apgcode", identity.apgcode().map(shortened)));
    for (label, value) in lines {
        value.map_or(Ok(()), |value| writeln!(out, "{label:<12}{value}"))?;
    }
    match (identity.objects(), identity.mechanism()) {
        // The one object is the whole, whose code has been given.
        (Some([only]), _) if only.count() == 1 && identity.apgcode().is_some() => {
            let name = only.name().filter(|_| identity.name().is_none());
            name.map_or(Ok(()), |name| writeln!(out, "{:<12}{name}", "Becomes"))?
        }
        (Some(kinds @ [_, ..]), _) => list_kinds(kinds, &["count", "name", "apgcode"], out)?,
        (_, Some(mechanism)) => list_kinds(mechanism.emits(), &["emits", "name", "apgcode"], out)?,
        _ => {}
    }
    match identity.places() {
        Some((age, places)) => {
            writeln!(out, "\nAfter {age} generations:")?;
            list_places(places, Style::Text, out)
        }
        None if with_places => writeln!(out, "\nNo list: {NO_PLACES}"),
        None => Ok(()),
    }
}

fn meaning(identity: &Identity, limit: Option<u64>) -> String {
    let generations = identity.generations();
    match identity.fate() {
        Fate::Ash => ": separate objects, some moving, which can never meet again".into(),
        Fate::Grows if identity.growth_order() == Some(GrowthOrder::Quadratic) => {
            ": quadratically, with a gain that rises by the same each period. That is evidence, not proof"
                .into()
        }
        Fate::Grows => format!(
            ": {} cells more each period, for the last {} periods. That is evidence, not proof",
            identity.growth().unwrap_or_default(),
            identity.growth_periods().unwrap_or_default()
        ),
        Fate::Unknown if limit.is_some_and(|limit| generations < limit) => {
            ": it has too many cells to follow".into()
        }
        Fate::Unknown if limit.is_some() => {
            format!(" after {generations} generations; raise -n to look for longer")
        }
        Fate::Unknown if generations < USUAL_LIMIT => format!(
            " after {generations} generations, by when the pattern had grown too large to follow quickly, or was \
             rising and falling like a replicator; give -n to go on"
        ),
        Fate::Unknown => format!(" after {generations} generations; give -n to look for longer"),
        _ => String::new(),
    }
}

fn speed((speed, (dx, dy)): (String, (i64, i64))) -> String {
    format!("{speed}, by ({dx}, {dy}) a period")
}

fn cycle_lines(cycle: &Cycle, fate: Fate) -> [Line; 9] {
    let changes = fate != Fate::StillLife;
    let ((least, most), (width, height)) = (cycle.populations(), cycle.size());
    let rules = |(least, greatest): (&Rule, &Rule)| format!("{least} to {greatest}");
    let volatility = cycle.volatility().zip(cycle.strict_volatility());
    [
        ("Mod", changes.then(|| cycle.modulus().to_string())),
        ("Cells", (least < most).then(|| format!("{least} to {most}"))),
        ("Box", Some(format!("{width}x{height}"))),
        ("Heat", changes.then(|| format!("{:.2}", cycle.heat()))),
        ("Rotor", cycle.rotor().map(|cells| cells.to_string())),
        ("Stator", cycle.stator().map(|cells| cells.to_string())),
        ("Volatility", volatility.map(|(plain, strict)| format!("{plain:.2}, strictly {strict:.2}"))),
        ("Rules", cycle.rules().map(rules)),
        ("Isotropic", cycle.isotropic_rules().filter(|&range| Some(range) != cycle.rules()).map(rules)),
    ]
}

fn mechanism_lines(mechanism: &Mechanism) -> [Line; 2] {
    [
        ("Mechanism", Some(format!("{}, of period {}", mechanism.kind(), mechanism.period()))),
        ("Speed", mechanism.speed().zip(Some(mechanism.displacement())).map(speed)),
    ]
}

fn list_kinds(
    kinds: &[ObjectCount],
    columns: &'static [&'static str],
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out)?;
    let mut table = Table::new(Style::Text, columns, out);
    for kind in kinds {
        table.row([kind.count().into(), kind.name().unwrap_or_default().into(), kind.apgcode().into()])?;
    }
    table.finish().map(drop)
}

pub fn list_places(places: &[Place], style: Style, out: &mut impl Write) -> io::Result<()> {
    let mut table = Table::new(style, &["x", "y", "name", "apgcode"], out);
    for place in places {
        let (x, y) = place.corner();
        table.row([number(x), number(y), place.name().unwrap_or_default().into(), place.apgcode().into()])?;
    }
    table.finish().map(drop)
}

fn shortened(apgcode: &str) -> String {
    const LONGEST_SHOWN: usize = 1300;
    match apgcode.len() {
        ..=LONGEST_SHOWN => apgcode.into(),
        length => format!("{}... ({length} characters; --format json has them all)", &apgcode[..40]),
    }
}
