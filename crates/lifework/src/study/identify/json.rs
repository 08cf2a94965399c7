//! An identity as JSON.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use super::{Cycle, Identity, Mechanism, Place};
use crate::objects::ObjectCount;

/// The fields of an object, each already written, since a [`Value`] cannot hold an
/// [`Integer`](crate::Integer) past 64 bits.
type Fields = IndexMap<&'static str, Box<RawValue>>;

impl Identity {
    /// One object on one line, with the fields that `life identify` prints. Later releases may add more.
    pub fn to_json(&self) -> String {
        let names = |kinds: &[ObjectCount]| {
            Map::from_iter(kinds.iter().filter_map(|kind| Some((kind.apgcode().into(), kind.name()?.into()))))
        };
        let growth = self.growth().zip(self.growth_periods());
        let growth =
            growth.map(|(cells, periods)| json!({"cells": cells, "periods": periods, "proved": false}));
        let mut fields = Fields::from([
            ("fate", raw(self.fate().to_string())),
            ("lifespan", raw(self.lifespan())),
            ("period", raw(self.period())),
            ("population", raw(self.population())),
            ("displacement", raw(self.displacement())),
            ("speed", raw(self.speed())),
            ("apgcode", raw(self.apgcode())),
            ("objects", raw(self.objects().map(counts))),
            ("names", raw(self.objects().map(names))),
            ("growth", raw(growth)),
            ("generations", raw(self.generations())),
            ("name", raw(self.name())),
            ("cycle", raw(self.cycle().map(cycle))),
            ("mechanism", raw(self.mechanism().map(mechanism))),
            ("growth_order", raw(self.growth_order().map(|order| order.to_string()))),
            ("steady_until", raw(self.steady_until())),
        ]);
        if self.has_asked_for_places {
            let (age, places) = self.places().unzip();
            fields.insert("places", raw(places.map(|places| Vec::from_iter(places.iter().map(place)))));
            fields.insert("places_after", raw(age));
        }
        fields.extend(self.seed.map(|seed| ("seed", raw(seed))));
        raw(fields).to_string()
    }
}

fn counts(kinds: &[ObjectCount]) -> Map<String, Value> {
    kinds.iter().map(|kind| (kind.apgcode().into(), kind.count().into())).collect()
}

fn mechanism(mechanism: &Mechanism) -> Value {
    json!({
        "kind": mechanism.kind().to_string(),
        "period": mechanism.period(),
        "displacement": mechanism.displacement(),
        "speed": mechanism.speed(),
        "emits": counts(mechanism.emits()),
    })
}

fn place(place: &Place) -> Fields {
    let (x, y) = place.corner();
    Fields::from([("apgcode", raw(place.apgcode())), ("x", raw(x)), ("y", raw(y))])
}

fn cycle(cycle: &Cycle) -> Fields {
    let [(least, greatest), (least_isotropic, greatest_isotropic)] = [cycle.rules(), cycle.isotropic_rules()]
        .map(|rules| rules.map(|(least, greatest)| (least.to_string(), greatest.to_string())).unzip());
    Fields::from([
        ("mod", raw(cycle.modulus())),
        ("heat", raw(cycle.heat())),
        ("population_min", raw(cycle.populations().0)),
        ("population_max", raw(cycle.populations().1)),
        ("width", raw(cycle.size().0)),
        ("height", raw(cycle.size().1)),
        ("rule_min", raw(least)),
        ("rule_max", raw(greatest)),
        ("isotropic_rule_min", raw(least_isotropic)),
        ("isotropic_rule_max", raw(greatest_isotropic)),
        ("rotor", raw(cycle.rotor())),
        ("stator", raw(cycle.stator())),
        ("volatility", raw(cycle.volatility())),
        ("strict_volatility", raw(cycle.strict_volatility())),
    ])
}

fn raw(value: impl Serialize) -> Box<RawValue> {
    to_raw_value(&value).expect("every field is plain data")
}
