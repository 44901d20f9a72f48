use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Arc, Mutex},
    thread,
};

use rustix::process::{Pid, Signal, kill_process};

use super::eventually;

/// The binary, to run in `folder` with nothing of the developer's own environment.
pub(crate) fn noughts(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
    command.env_clear().env("HOME", folder).current_dir(folder).stdin(Stdio::null());
    command
}

/// Runs a command that must fail, and gives the one line that it says why in.
#[track_caller]
pub(crate) fn complaint(command: &mut Command) -> String {
    let mut child = Process::spawn(command);
    assert_eq!(child.first_line(), "", "it should not have started");
    let (status, said) = (child.child.wait().unwrap(), child.whole_log());
    assert!(matches!(status.code(), Some(1 | 2)), "{status}: {said}");
    assert!(said.starts_with("noughts: ") && said.lines().count() == 1, "{said}");
    said
}

/// Killed when dropped.
pub(crate) struct Process {
    child: Child,
    log: Arc<Mutex<String>>,
    logger: Option<thread::JoinHandle<()>>,
    pub url: String,
}

impl Process {
    /// Returns once the server says that it is ready.
    #[track_caller]
    pub(crate) fn serve(command: &mut Command) -> Self {
        let mut process = Self::spawn(command);
        process.wait_until_ready();
        process
    }

    #[track_caller]
    pub(crate) fn wait_until_ready(&mut self) {
        let line = self.first_line();
        match line.trim_end().strip_prefix("listening on ") {
            Some(url) => self.url = url.into(),
            None => panic!("the server did not start: {line}{}", self.whole_log()),
        }
    }

    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, log) =
            (BufReader::new(child.stderr.take().unwrap()), Arc::new(Mutex::new(String::new())));
        let written = log.clone();
        let logger = thread::spawn(move || {
            stderr
                .lines()
                .map_while(Result::ok)
                .for_each(|line| *written.lock().unwrap() += &(line + "\n"));
        });
        Self { child, log, logger: Some(logger), url: String::new() }
    }

    fn first_line(&mut self) -> String {
        let mut line = String::new();
        BufReader::new(self.child.stdout.as_mut().unwrap().by_ref()).read_line(&mut line).unwrap();
        line
    }

    fn whole_log(&mut self) -> String {
        self.logger.take().unwrap().join().unwrap();
        self.log()
    }

    pub(crate) fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub(crate) async fn logs(&self, text: &str) {
        eventually(async || self.log().contains(text).then_some(())).await;
    }

    pub(crate) fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub(crate) async fn terminate(mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        eventually(async || self.child.try_wait().unwrap()).await
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        // A killed libfaketime leaves these behind, and trips over them when the id is used again.
        for leftover in ["faketime_shm", "sem.faketime_sem"] {
            let _ = std::fs::remove_file(format!("/dev/shm/{leftover}_{}", self.child.id()));
        }
        if thread::panicking() {
            eprintln!("the log of {}:\n{}", self.url, self.log());
        } else {
            assert!(!self.log().contains("panicked"), "{}", self.log());
        }
    }
}
