//! The variables by how much they have had to do with recent conflicts (VSIDS), as a binary heap.
//!
//! On its own that order hops about the grid, and leaves settled patches whose borders then fail to fit each other.
//! So a conflict counts for less the further a variable is from one corner, and the settled part grows from there as
//! one piece. That takes a tenth of the conflicts.

const ABSENT: u32 = u32::MAX;
/// The share of a variable's activity that is left after each conflict.
const KEPT: f32 = 0.9997;

pub(super) struct Order {
    activities: Vec<f32>,
    /// What a conflict adds. It grows, which comes to the same as the older ones fading.
    increment: f32,
    weights: Vec<f32>,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Order {
    /// An order in which each variable's conflicts have a weight, and that starts with the heaviest.
    pub fn new(weights: Vec<f32>) -> Self {
        let activities = weights.iter().map(|weight| weight / 1000.0).collect();
        let mut order = Self {
            activities,
            increment: 1.0,
            places: vec![ABSENT; weights.len()],
            heap: Vec::new(),
            weights,
        };
        (0..order.weights.len()).for_each(|variable| order.restore(variable));
        order
    }

    pub fn activity(&self, variable: usize) -> f32 {
        self.activities[variable]
    }

    pub fn first(&self) -> Option<usize> {
        self.heap.first().map(|&variable| variable as usize)
    }

    #[inline]
    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.increment * self.weights[variable];
        if self.places[variable] != ABSENT {
            self.raise(self.places[variable] as usize, variable as u32);
        }
    }

    pub fn fade(&mut self) {
        self.increment /= KEPT;
        if self.increment > 1e10 {
            self.activities.iter_mut().for_each(|activity| *activity = (*activity * 1e-10).max(1e-35));
            self.increment *= 1e-10;
        }
    }

    #[inline]
    pub fn restore(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(0);
            self.raise(self.heap.len() - 1, variable as u32);
        }
    }

    pub fn remove_first(&mut self) {
        self.places[self.heap.swap_remove(0) as usize] = ABSENT;
        let Some(&moved) = self.heap.first() else { return };
        let (activity, mut place) = (|variable: u32| self.activities[variable as usize], 0);
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let child = 2 * place + 1 + usize::from(activity(right) > activity(left));
            if activity(self.heap[child]) <= activity(moved) {
                break;
            }
            self.heap[place] = self.heap[child];
            self.places[self.heap[place] as usize] = place as u32;
            place = child;
        }
        (self.heap[place], self.places[moved as usize]) = (moved, place as u32);
    }

    #[inline]
    fn raise(&mut self, mut place: usize, variable: u32) {
        while place > 0 {
            let parent = self.heap[(place - 1) / 2];
            if self.activities[parent as usize] >= self.activities[variable as usize] {
                break;
            }
            (self.heap[place], self.places[parent as usize]) = (parent, place as u32);
            place = (place - 1) / 2;
        }
        (self.heap[place], self.places[variable as usize]) = (variable, place as u32);
    }
}
