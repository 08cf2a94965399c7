//! An identity as JSON.

use serde_json::{Map, json};

use super::Identity;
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
        let object = json!({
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
        });
        object.to_string()
    }
}
