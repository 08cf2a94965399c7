//! An identity as JSON.

use serde_json::{Map, Value, json};

use super::{Cycle, Identity, Mechanism, Place};
use crate::Integer;
use crate::analysis::objects::ObjectCount;

impl Identity {
    /// One object on one line, with the fields that `life identify` prints. Later releases may add more.
    pub fn to_json(&self) -> String {
        let counts = |kinds: &[ObjectCount]| {
            Map::from_iter(kinds.iter().map(|kind| (kind.apgcode().into(), kind.count().into())))
        };
        let names = |kinds: &[ObjectCount]| {
            Map::from_iter(kinds.iter().filter_map(|kind| Some((kind.apgcode().into(), kind.name()?.into()))))
        };
        let growth = self.growth().zip(self.growth_periods());
        let mechanism = |mechanism: &Mechanism| {
            json!({
                "kind": mechanism.kind().to_string(),
                "period": mechanism.period(),
                "displacement": mechanism.displacement(),
                "speed": mechanism.speed(),
                "emits": counts(mechanism.emits()),
            })
        };
        let mut object = json!({
            "fate": self.fate().to_string(),
            "lifespan": self.lifespan(),
            "period": self.period(),
            "population": self.population(),
            "displacement": self.displacement(),
            "speed": self.speed(),
            "apgcode": self.apgcode(),
            "objects": self.objects().map(counts),
            "names": self.objects().map(names),
            "growth": growth.map(|(cells, periods)| json!({"cells": cells, "periods": periods, "proved": false})),
            "generations": self.generations(),
            "name": self.name(),
            "cycle": self.cycle().map(cycle),
            "mechanism": self.mechanism().map(mechanism),
            "growth_order": self.growth_order().map(|order| order.to_string()),
            "steady_until": self.steady_until().map(number),
        });
        if self.has_asked_for_places {
            let place = |place: &Place| json!({"apgcode": place.apgcode(), "x": number(place.corner().0), "y": number(place.corner().1)});
            object["places"] =
                self.places().map(|(_, places)| Value::from_iter(places.iter().map(place))).into();
            object["places_after"] = self.places().map(|(age, _)| age).into();
        }
        object.to_string()
    }
}

fn cycle(cycle: &Cycle) -> Value {
    let [(least, greatest), (least_isotropic, greatest_isotropic)] = [cycle.rules(), cycle.isotropic_rules()]
        .map(|rules| rules.map(|(least, greatest)| (least.to_string(), greatest.to_string())).unzip());
    json!({
        "mod": cycle.modulus(),
        "heat": cycle.heat(),
        "population_min": cycle.populations().0,
        "population_max": cycle.populations().1,
        "width": number(cycle.size().0),
        "height": number(cycle.size().1),
        "rule_min": least,
        "rule_max": greatest,
        "isotropic_rule_min": least_isotropic,
        "isotropic_rule_max": greatest_isotropic,
        "rotor": cycle.rotor(),
        "stator": cycle.stator(),
        "volatility": cycle.volatility(),
        "strict_volatility": cycle.strict_volatility(),
    })
}

/// One past 64 bits is a string of its digits, which no reader rounds.
fn number(number: &Integer) -> Value {
    number.to_i64().map_or_else(|| number.to_string().into(), Value::from)
}
