//! Reads the keyboard.

use std::{io, thread};

use crossterm::event::{self, Event};
use tokio::sync::mpsc;

/// Reads on a thread of its own. Once the window is closed crossterm reads in an endless loop, and its
/// `EventStream` can do that on the app's thread, which then never sees the signal to exit.
pub(crate) fn events() -> mpsc::Receiver<io::Result<Event>> {
    let (sender, events) = mpsc::channel(64);
    thread::spawn(move || while sender.blocking_send(event::read()).is_ok() {});
    events
}
