use std::{
    net::{Ipv4Addr, TcpStream},
    process::Command,
    thread::sleep,
    time::Duration,
};

use super::{Process, own_address, program};

const PORT: u16 = 14222;

/// A NATS server, which asks for a password.
pub(crate) struct Nats {
    address: Ipv4Addr,
    pub process: Option<Process>,
}

impl Nats {
    pub(crate) fn start() -> Self {
        let mut nats = Self { address: own_address(), process: None };
        nats.revive();
        nats
    }

    pub(crate) fn url(&self) -> String {
        format!("nats://noughts:pass%40word@{}:{PORT}", self.address)
    }

    pub(crate) fn kill(&mut self) {
        self.process = None;
    }

    pub(crate) fn revive(&mut self) {
        let mut command = Command::new(program("nats-server"));
        command.args(["--addr", &self.address.to_string(), "--port", &PORT.to_string()]);
        self.process =
            Some(Process::spawn(command.args(["--user", "noughts", "--pass", "pass@word"])));
        while TcpStream::connect((self.address, PORT)).is_err() {
            sleep(Duration::from_millis(10));
        }
    }
}
