use std::{
    fs,
    net::Ipv4Addr,
    os::unix::{fs::chown, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::{output_of, own_address, program};

/// PostgreSQL will not run as root.
const NOBODY: u32 = 65534;
const PORT: u16 = 15432;

/// Stops the server and removes its files once its input closes, which it does even if the tests are
/// killed.
const JANITOR: &str =
    r#"trap '' INT TERM; read -r _; "$1" stop -s -m immediate -D "$2/data"; rm -rf "$2""#;

/// A PostgreSQL server on a scratch folder, which asks for a password.
pub struct Cluster {
    pub address: Ipv4Addr,
    pub folder: PathBuf,
    user: String,
    password: String,
    settings: Vec<String>,
    server: Option<Child>,
    janitor: Child,
}

impl Cluster {
    pub fn start(settings: &[&str]) -> Self {
        let mut cluster = Self::stopped("noughts", "a-password-for-tests", settings);
        cluster.revive();
        cluster
    }

    pub fn stopped(user: &str, password: &str, settings: &[&str]) -> Self {
        let folder = tempfile::Builder::new().prefix("noughts-postgres-").tempdir().unwrap().keep();
        Self::hand_over(&folder);
        let mut janitor = unprivileged("sh", &folder);
        janitor.args(["-c", JANITOR, "janitor"]).arg(program("pg_ctl")).arg(&folder);
        let janitor = janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let janitor = janitor.spawn().unwrap();

        fs::write(folder.join("password"), password).unwrap();
        Self::hand_over(&folder.join("password"));
        output_of(unprivileged("initdb", &folder).args([
            "--pgdata=data",
            "--no-sync",
            "--encoding=UTF8",
            "--no-locale",
            "--auth=scram-sha-256",
            "--pwfile=password",
            &format!("--username={user}"),
        ]));
        let (user, password) = (user.into(), password.into());
        let settings = settings.iter().map(|setting| format!("--{setting}")).collect();
        Self { address: own_address(), folder, user, password, settings, server: None, janitor }
    }

    /// Replaces this stopped server's data, and starts it as a standby of `primary`.
    pub fn follow(&mut self, primary: &Self) {
        fs::remove_dir_all(self.folder.join("data")).unwrap();
        let flags = [
            "--pgdata=data",
            "--write-recovery-conf",
            "--checkpoint=fast",
            "--no-sync",
            "--no-manifest",
        ];
        output_of(
            unprivileged("pg_basebackup", &self.folder)
                .args(flags)
                .args(["-d", &primary.url("postgres")]),
        );
        self.revive();
    }

    /// Makes a file the server's own.
    pub fn hand_over(path: &Path) {
        if geteuid().is_root() {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }

    pub fn host_and_port(&self) -> String {
        format!("{}:{PORT}", self.address)
    }

    pub fn url(&self, database: &str) -> String {
        format!("postgres://{}:{}@{}/{database}", self.user, self.password, self.host_and_port())
    }

    /// Starts the server, and returns once it takes connections.
    pub fn revive(&mut self) {
        let (address, port) = (self.address.to_string(), PORT.to_string());
        let log = self.folder.join("log");
        let mut command = unprivileged("postgres", &self.folder);
        command.args(["-D", "data", "-k", "", "-h", &address, "-p", &port]);
        // A crash leaves no shared memory behind that would outlive the folder.
        command.args(["--shared_buffers=32MB", "--dynamic_shared_memory_type=mmap"]);
        command.args(&self.settings).stderr(fs::File::create(&log).unwrap());
        let server = self.server.insert(command.spawn().unwrap());
        let mut is_ready = Command::new(program("pg_isready"));
        is_ready.args(["-q", "-h", &address, "-p", &port, "-U", &self.user, "-d", "postgres"]);
        while !is_ready.status().unwrap().success() {
            assert!(server.try_wait().unwrap().is_none(), "{}", fs::read_to_string(&log).unwrap());
            sleep(Duration::from_millis(20));
        }
    }

    /// Sends a signal to each of the server's processes.
    pub fn signal(&self, signal: Signal) -> Vec<Pid> {
        let server = Pid::from_child(self.server.as_ref().unwrap());
        // Stopped meanwhile, so that it neither starts a process nor reaps one.
        kill_process(server, Signal::STOP).unwrap();
        while !matches!(status_field(server, 0).as_deref(), Some("T" | "Z")) {
            sleep(Duration::from_millis(1));
        }
        let all = fs::read_dir("/proc").unwrap().flatten();
        let all = all.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
        let parent = server.as_raw_nonzero().to_string();
        let children = all.filter(|&pid| status_field(pid, 1).as_ref() == Some(&parent));
        let family: Vec<_> = children.chain([server]).collect();
        family.iter().for_each(|&pid| kill_process(pid, signal).unwrap());
        family
    }

    /// Fails every write to a file, as a full disk does, until the server has crashed and been revived.
    pub fn fill_the_disk(&self) {
        for pid in self.signal(Signal::STOP) {
            let mut limit = unprivileged("prlimit", &self.folder);
            // This fails for a process that had already ended.
            let _ = limit.arg("--fsize=0").arg(format!("--pid={}", pid.as_raw_nonzero())).output();
        }
        self.signal(Signal::CONT);
    }

    /// `kill -9` of every process, so that the next start has to recover from the log.
    pub fn crash(&mut self) {
        let killed = self.signal(Signal::KILL);
        self.server.take().unwrap().wait().unwrap();
        while killed.iter().any(|&pid| status_field(pid, 0).is_some_and(|state| state != "Z")) {
            sleep(Duration::from_millis(5));
        }
        // Its process id may be another's by the time the janitor reads it.
        let _ = fs::remove_file(self.folder.join("data/postmaster.pid"));
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.server.is_some() {
            self.signal(Signal::CONT);
            let mut server = self.server.take().unwrap();
            kill_process(Pid::from_child(&server), Signal::QUIT).unwrap();
            server.wait().unwrap();
        }
        // Waiting closes its input.
        self.janitor.wait().unwrap();
    }
}

fn unprivileged(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(program(name));
    command.env_clear().env("PATH", "/usr/bin:/bin").current_dir(folder);
    command.stdin(Stdio::null()).stdout(Stdio::null());
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

/// A process's state (0) or parent (1), as Linux has them.
fn status_field(pid: Pid, index: usize) -> Option<String> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
    stat.rsplit_once(") ")?.1.split(' ').nth(index).map(Into::into)
}
