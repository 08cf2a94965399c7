//! What a Life viewer is without a screen: the camera, playback, history, editing, selection and undo.
//!
//! A [`Viewer`] knows no thread and no device. A front end calls its methods as the user acts, hands its
//! [`Job`]s to a [`Simulation`] wherever that runs, and draws its [`Picture`].
//!
//! It is published only for the `life` command, and any release may change it.

mod ages;
mod camera;
mod colouring;
mod editing;
mod editor;
mod error;
mod history;
mod infobox;
mod opening;
mod pixel_camera;
mod playback;
mod scene;
mod selection;
mod simulation;
mod stack;
mod state;
mod timeline;
mod viewer;

#[cfg(test)]
mod tests;

pub use ages::Ages;
pub use camera::{Camera, Point, Screen, Window, scaled};
pub use colouring::Colouring;
pub use editor::Editor;
pub use error::{Error, Result};
pub use infobox::{infobox, listed_objects};
pub use pixel_camera::PixelCamera;
pub use playback::Playback;
pub use scene::{Figures, Picture};
pub use simulation::{Done, Job, Simulation};
pub use timeline::Graph;
pub use viewer::Viewer;
