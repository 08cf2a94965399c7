//! An identity, in words.

use lifework::{Cycle, Fate, GrowthOrder, Identity, Mechanism, ObjectCount, Rule};

const USUAL_LIMIT: u64 = 1_000_000;

type Line = (&'static str, Option<String>);

/// Labels with their values. `limit` is the one that the search had, and `limit_name` is what sets it.
pub fn infobox(identity: &Identity, limit: Option<u64>, limit_name: &str) -> Vec<(&'static str, String)> {
    let of_what = match identity.fate() {
        Fate::Ash => " (of the population)",
        Fate::Grows => " (of the growth)",
        _ => "",
    };
    let is_irregular = identity.fate() == Fate::Unknown;
    let growth = identity.growth_order().filter(|_| is_irregular);
    let steady_until = identity.steady_until().filter(|_| is_irregular);
    let steady = |end| format!("the population rises or falls steadily until generation {end} at least");
    let mut lines = vec![
        ("Name", identity.name().map(Into::into)),
        ("Fate", Some(format!("{}{}", identity.fate(), meaning(identity, limit, limit_name)))),
        ("Growth", growth.map(|order| format!("{order} so far, on average"))),
        ("Steady", steady_until.map(steady)),
        ("Lifespan", identity.lifespan().map(|lifespan| lifespan.to_string())),
        ("Population", identity.population().map(|population| population.to_string())),
        ("Period", identity.period().map(|period| format!("{period}{of_what}"))),
        ("Speed", identity.speed().zip(identity.displacement()).map(speed)),
    ];
    lines.extend(identity.cycle().into_iter().flat_map(|cycle| cycle_lines(cycle, identity.fate())));
    lines.extend(identity.mechanism().into_iter().flat_map(mechanism_lines));
    lines.push(("apgcode", identity.apgcode().map(shortened)));
    let becomes = lone_object(identity).filter(|_| identity.name().is_none()).and_then(ObjectCount::name);
    lines.push(("Becomes", becomes.map(Into::into)));
    lines.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

/// The objects to list under an [`infobox`], and whether they are what is emitted in each period.
pub fn listed_objects(identity: &Identity) -> Option<(&[ObjectCount], bool)> {
    match identity.objects() {
        _ if lone_object(identity).is_some() => None,
        Some(kinds @ [_, ..]) => Some((kinds, false)),
        _ => identity.mechanism().map(|mechanism| (mechanism.emits(), true)),
    }
}

/// The object that is the whole pattern, whose code the infobox gives.
fn lone_object(identity: &Identity) -> Option<&ObjectCount> {
    let [only] = identity.objects()? else { return None };
    (only.count() == 1 && identity.apgcode().is_some()).then_some(only)
}

fn meaning(identity: &Identity, limit: Option<u64>, limit_name: &str) -> String {
    let generations = identity.generations();
    match identity.fate() {
        Fate::Ash => ": separate objects, some moving, which can never meet again".into(),
        Fate::Grows if identity.growth_order() == Some(GrowthOrder::Quadratic) => {
            ": quadratically, with a gain that rises by the same each period".into()
        }
        Fate::Grows => format!(
            ": the population gains {} each period, and still does at generation {}",
            identity.growth().unwrap_or_default(),
            identity.steady_until().cloned().unwrap_or_default()
        ),
        Fate::Unknown if limit.is_some_and(|limit| generations < limit) => {
            ": it has too many cells to follow".into()
        }
        Fate::Unknown if limit.is_some() => {
            format!(" after {generations} generations; raise {limit_name} to look for longer")
        }
        Fate::Unknown if generations < USUAL_LIMIT => format!(
            " after {generations} generations, by when the pattern had grown too large to follow quickly, or was \
             rising and falling like a replicator; give {limit_name} to go on"
        ),
        Fate::Unknown => format!(" after {generations} generations; give {limit_name} to look for longer"),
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

fn shortened(apgcode: &str) -> String {
    const LONGEST_SHOWN: usize = 1300;
    match apgcode.len() {
        ..=LONGEST_SHOWN => apgcode.into(),
        length => format!("{}... ({length} characters; its JSON has them all)", &apgcode[..40]),
    }
}
