use std::{
    io::{Read, Write},
    sync::{Arc, Mutex},
    thread,
};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use super::{Suite, eventually};

/// `noughts play` on a real pseudo-terminal. Killed when dropped.
pub(crate) struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
    _pty: Box<dyn MasterPty + Send>,
}

impl Terminal {
    pub(crate) fn open(suite: &Suite, arguments: &[&str]) -> Self {
        Self::of_size(24, 80, suite, arguments)
    }

    pub(crate) fn of_size(rows: u16, cols: u16, suite: &Suite, arguments: &[&str]) -> Self {
        let (pty, child) = start(rows, cols, suite, arguments);
        let screen = Arc::new(Mutex::new(vt100::Parser::new(
            rows.try_into().unwrap(),
            cols.try_into().unwrap(),
            0,
        )));
        let (mut output, drawn) = (pty.try_clone_reader().unwrap(), screen.clone());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                drawn.lock().unwrap().process(&buffer[..length]);
            }
        });
        Self { child, keyboard: pty.take_writer().unwrap(), screen, _pty: pty }
    }

    /// Closes the terminal once the app has drawn `text`, and gives how the app ended.
    pub(crate) async fn open_and_close_the_window(suite: &Suite, text: &str) -> ExitStatus {
        let (pty, mut child) = start(24, 80, suite, &["--url", &suite.url()]);
        let (mut output, mut screen) = (pty.try_clone_reader().unwrap(), vt100::Parser::default());
        while !screen.screen().contents().contains(text) {
            let mut byte = [0];
            output.read_exact(&mut byte).unwrap();
            screen.process(&byte);
        }
        drop((output, pty));
        eventually(async || child.try_wait().unwrap()).await
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(), signal)
            .unwrap();
    }

    fn text(&self) -> String {
        self.screen.lock().unwrap().screen().contents()
    }

    /// Waits until the screen shows `text`, and gives the whole screen.
    pub(crate) async fn shows(&self, text: &str) -> String {
        eventually(async || Some(self.text()).filter(|screen| screen.contains(text))).await
    }

    /// Waits until the screen shows `text`, and then types.
    pub(crate) async fn at(&mut self, text: &str, keys: &str) {
        self.shows(text).await;
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub(crate) async fn exits_well(mut self) {
        assert!(eventually(async || self.child.try_wait().unwrap()).await.success());
        eventually(async || {
            (!self.screen.lock().unwrap().screen().alternate_screen()).then_some(())
        })
        .await;
    }
}

fn start(
    rows: u16,
    cols: u16,
    suite: &Suite,
    arguments: &[&str],
) -> (Box<dyn MasterPty + Send>, Box<dyn Child + Send + Sync>) {
    let pty = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_noughts"));
    command.env_clear();
    command.env("HOME", suite.folder.path());
    suite.variables.iter().for_each(|(name, value)| command.env(name, value));
    command.arg("play");
    command.args(arguments);
    (pty.master, pty.slave.spawn_command(command).unwrap())
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("the screen:\n{}", self.text());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
