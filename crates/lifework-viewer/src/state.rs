//! A viewer's state, as undo keeps it.

use std::rc::Rc;

use lifework::Rect;

use crate::camera::Camera;
use crate::editor::Floating;
use crate::scene::Scene;
use crate::stack::Stack;
use crate::timeline::{Graph, Run};

/// All that undo brings back. The generations before the scene are left out, and are computed again if needed.
pub(crate) struct State<V> {
    pub scene: Rc<Scene>,
    pub run: Run,
    pub graph: Graph,
    pub selection: Option<Rect>,
    pub floating: Option<Rc<Floating>>,
    pub camera: Camera,
    pub follows: bool,
    pub view: V,
}

impl<V> State<V> {
    pub fn push_onto(self, stack: &mut Stack<Self>) {
        let origin = if Rc::ptr_eq(&self.scene, &self.run.origin) { 0.0 } else { self.run.origin.bytes() };
        let bytes = self.scene.bytes() + origin;
        stack.push(self, bytes);
    }
}
