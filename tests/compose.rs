//! `docker-compose.yml`, run as plain processes from the commands, variables, files and health checks
//! that it really has. Each container is a loopback address, and each volume a scratch folder.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader},
    net::{Ipv4Addr, TcpStream, UdpSocket},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use tempfile::TempDir;
use yaml_rust2::{Yaml, YamlLoader};

use crate::harness::*;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// These are not started: `tests/monitoring` tries what can be tried of them.
const MONITORING: [&str; 3] = ["grafana", "jaeger", "prometheus"];
const FRONT_PROXY: &str = "127.0.0.3";
const DOCKERS_DNS: &str = "127.0.0.11:53";

struct Project {
    services: BTreeMap<String, (Yaml, Ipv4Addr)>,
    /// Stands in for Docker's, so that the proxy has nobody else to ask.
    dns: UdpSocket,
    folder: TempDir,
}

fn texts(list: &Yaml) -> impl Iterator<Item = &str> {
    list.as_vec().into_iter().flatten().map(|item| item.as_str().unwrap())
}

/// A source and a target, as either release of Compose prints them.
fn mount(volume: &Yaml) -> (&str, &str) {
    match volume.as_str().map(|text| Vec::from_iter(text.split(':'))) {
        Some(parts) => (parts[0], parts[1]),
        None => (volume["source"].as_str().unwrap(), volume["target"].as_str().unwrap()),
    }
}

impl Project {
    /// Compose itself checks the file, and expands its anchors and variables.
    fn read() -> Self {
        let mut compose = Command::new(program("docker-compose"));
        let is_read = |name: &String| {
            ["NOUGHTS_", "OTEL_", "PUBLISH_AT"].iter().any(|it| name.starts_with(it))
        };
        for name in std::env::vars().map(|(name, _)| name).filter(is_read) {
            compose.env_remove(name);
        }
        compose.current_dir(ROOT).env("FRONT_PROXY", FRONT_PROXY);
        let file = YamlLoader::load_from_str(&output_of(compose.arg("config"))).unwrap().remove(0);
        let services: BTreeMap<String, _> = (file["services"].as_hash().unwrap().iter())
            .map(|(name, service)| {
                (name.as_str().unwrap().into(), (service.clone(), own_address()))
            })
            .collect();
        let (dns, folder) = (UdpSocket::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
        Self { services, dns, folder }
    }

    /// Text as it has to be outside the container. Ports move up by 10,000, out of others' way.
    fn translate(&self, name: &str, text: &str) -> String {
        let (service, address) = &self.services[name];
        let mut text =
            text.replace(DOCKERS_DNS, "DOCKERS_DNS").replace("10.0.0.0/8", "DOCKERS_NETWORK");
        for port in ["8080", "5432", "4222", "8222", "9464", "4318"] {
            for (host, (_, address)) in &self.services {
                text = text.replace(&format!("{host}:{port}"), &format!("{address}:{port}"));
            }
            text = text.replace(port, &format!("1{port}"));
        }
        text = text.replace("127.0.0.1", "0.0.0.0").replace("0.0.0.0", &address.to_string());
        for (source, target) in service["volumes"].as_vec().into_iter().flatten().map(mount) {
            if text.contains(target) {
                text = text.replace(target, self.stand_in(name, source).to_str().unwrap());
            }
        }
        text.replace("DOCKERS_NETWORK", "127.0.0.0/8")
            .replace("DOCKERS_DNS", &self.dns.local_addr().unwrap().to_string())
    }

    /// A folder for a volume, or a translated copy of a file.
    fn stand_in(&self, name: &str, source: &str) -> PathBuf {
        let path = self.folder.path().join(Path::new(source).file_name().unwrap());
        if source.starts_with('/') {
            fs::write(&path, self.translate(name, &fs::read_to_string(source).unwrap())).unwrap();
        } else {
            fs::create_dir_all(&path).unwrap();
        }
        path
    }

    fn command<'a>(&self, name: &str, mut words: impl Iterator<Item = &'a str>) -> Command {
        let mut command = match words.next().unwrap() {
            "noughts" => noughts(self.folder.path()),
            other => Command::new(program(other)),
        };
        command.env_clear().env("PATH", "/usr/bin:/bin");
        command.args(words.map(|word| self.translate(name, word)));
        command
    }

    /// What the container runs. For our own image, that starts with what the Dockerfile says.
    fn main_command(&self, name: &str) -> Command {
        let (service, _) = &self.services[name];
        let dockerfile = fs::read_to_string(format!("{ROOT}/Dockerfile")).unwrap();
        let dockerfile = if service["build"].is_badvalue() { "" } else { &dockerfile };
        let instructions =
            |word: &'static str| dockerfile.lines().filter_map(move |line| line.strip_prefix(word));
        let entrypoint =
            instructions("ENTRYPOINT ").flat_map(|it| YamlLoader::load_from_str(it).unwrap());
        let entrypoint = entrypoint.last().unwrap_or(service["entrypoint"].clone());
        let mut command = self.command(name, texts(&entrypoint).chain(texts(&service["command"])));

        let given = service["environment"].as_hash().into_iter().flatten();
        let given = given.map(|(key, value)| (key.as_str().unwrap(), value.as_str().unwrap()));
        for (key, value) in instructions("ENV ").filter_map(|it| it.split_once('=')).chain(given) {
            command.env(key, self.translate(name, value));
        }
        command
    }

    /// Does what the official image does with its variables.
    fn start_postgres(&self) -> Cluster {
        let (service, address) = &self.services["postgres"];
        let variable =
            |key: &str| self.translate("postgres", service["environment"][key].as_str().unwrap());
        let password = fs::read_to_string(variable("POSTGRES_PASSWORD_FILE")).unwrap();
        let mut cluster = Cluster::stopped(&variable("POSTGRES_USER"), password.trim(), &[]);
        // The database is made before anyone can reach the server.
        cluster.revive();
        psql(&cluster.url("postgres"), &format!("CREATE DATABASE {}", variable("POSTGRES_DB")));
        cluster.crash();
        cluster.address = *address;
        cluster.revive();
        cluster
    }

    fn is_healthy(&self, name: &str) -> bool {
        let test =
            texts(&self.services[name].0["healthcheck"]["test"]).skip_while(|&word| word == "CMD");
        self.command(name, test).stdout(Stdio::null()).status().unwrap().success()
    }

    fn make_secrets(&self) -> String {
        output_of(&mut self.main_command("make-secrets"));
        fs::read_to_string(self.config_file()).unwrap()
    }

    fn config_file(&self) -> PathBuf {
        self.folder.path().join("noughts-secrets/noughts.toml")
    }

    fn database_url_of_the_services(&self) -> String {
        let config: toml::Table = fs::read_to_string(self.config_file()).unwrap().parse().unwrap();
        config["database-url"].as_str().unwrap().into()
    }
}

#[test]
fn ports_are_published_on_loopback_only_and_each_deployment_makes_its_own_secrets_once() {
    let project = Project::read();
    let published =
        project.services.iter().filter(|(_, (service, _))| !service["ports"].is_badvalue());
    let published = published.map(|(name, (service, _))| {
        for port in service["ports"].as_vec().unwrap() {
            assert!(format!("{port:?}").contains("127.0.0.1"), "{name}: {port:?}");
        }
        name
    });
    assert_eq!(Vec::from_iter(published), ["grafana", "jaeger", "prometheus", "proxy"]);

    let secrets = project.make_secrets();
    assert_eq!(project.make_secrets(), secrets);
    assert!(Project::read().make_secrets().lines().all(|line| !secrets.contains(line)));

    let elsewhere = project.main_command("make-secrets").env("PUBLISH_AT", "0.0.0.0:80").output();
    let elsewhere = elsewhere.unwrap();
    assert!(!elsewhere.status.success());
    assert!(String::from_utf8_lossy(&elsewhere.stderr).contains("NOUGHTS_PUBLIC_URL"));
}

#[tokio::test]
async fn a_deployment_whose_services_were_the_superuser_keeps_its_secret_and_its_games() {
    let project = Project::read();
    project.make_secrets();
    let postgres = project.start_postgres();
    let serve = |settings: &[&str]| {
        Process::serve(noughts(project.folder.path()).arg("--listen=0").args(settings))
    };
    let superuser = postgres.url("noughts");
    let earlier = serve(&["--secret", SECRET, "--database-url", &superuser]);
    let me = Caller::guest(&earlier.url).await;
    let room = me.host().await;
    drop(earlier);
    fs::remove_file(project.config_file()).unwrap();
    fs::write(
        project.config_file(),
        format!("secret = '{SECRET}'\ndatabase-url = '{superuser}'\n"),
    )
    .unwrap();

    assert!(!project.make_secrets().contains(&superuser));
    output_of(&mut project.main_command("make-role"));
    let later = serve(&["--config", project.config_file().to_str().unwrap()]);
    assert_eq!(me.at(&later.url).close_room(&room.id).await.unwrap().id, room.id);
}

#[tokio::test]
async fn its_services_become_healthy_and_serve_a_game_through_the_loss_of_any_replica() {
    in_time(async {
        let project = Project::read();
        project.make_secrets();
        let collector = Collector::at(&project.translate("jaeger", "0.0.0.0:4318")).await;
        let names = project.services.keys().map(String::as_str);
        let names = names.filter(|name| !name.starts_with("make-") && !MONITORING.contains(name));
        let start = |name| (name, Process::spawn(&mut project.main_command(name)));
        let _postgres = project.start_postgres();
        // It runs at each `up`.
        (0..2).for_each(|_| drop(output_of(&mut project.main_command("make-role"))));
        let mut running: BTreeMap<_, _> =
            names.clone().filter(|&it| it != "postgres").map(start).collect();
        for name in names {
            eventually(async || project.is_healthy(name).then_some(())).await;
        }
        running["rooms-1"].logs("connected to NATS").await;
        let greeting = BufReader::new(TcpStream::connect(project.translate("nats", "0.0.0.0:4222")).unwrap());
        assert!(greeting.lines().next().unwrap().unwrap().contains("\"auth_required\":true"));
        let rights = "SELECT rolsuper, rolcreatedb, rolcreaterole, has_database_privilege('noughts', 'CREATE')
                      FROM pg_roles WHERE rolname = current_user";
        assert_eq!(psql(&project.database_url_of_the_services(), rights), "f|f|f|f");

        let url = project.translate("proxy", "http://127.0.0.1:8080");
        let mut table = Table::seat(Caller::guest(&url).await, Caller::guest(&url).await).await;
        assert!(http_get(&format!("{url}/r/{}", table.room.id)).contains("og:title"));
        let mut watches = [table.o.clone(), table.o.clone().by_websocket()].map(|it| it.watch_room(&table.room.id, None));
        // More than HAProxy lets one connection have by default.
        let streams = futures_util::future::try_join_all((0..130).map(|_| table.x.stream(&table.room, None)));
        drop(streams.await.unwrap());
        for (victim, square) in
            ["gateway-1", "gateway-2", "rooms-1", "rooms-2"].into_iter().zip(0..)
        {
            running.remove(victim);
            table.play(&[square]).await;
            for watch in &mut watches {
                while next_news(watch).await.room.as_ref() != Some(&table.room) {}
            }
            running.extend([start(victim)]);
            eventually(async || project.is_healthy(victim).then_some(())).await;
        }

        table.x.raw_notifications().get_push_key(GetPushKeyRequest {}).await.unwrap();
        let room = table.x.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
        table.x.make_move(&room, 4).await.unwrap();
        let mut watch = table.x.watch_room(&room.id, None);
        while next_news(&mut watch).await.room.is_none_or(|room| game(&room).moves.len() < 2) {}
        collector.span(|span| span.name == "computer move").await;
        let metrics = http_get(&project.translate("opponent", "http://0.0.0.0:9464/metrics"));
        assert!(metrics.contains("noughts_opponent_think_duration_seconds"), "{metrics}");

        // Each caller of the proxy has limits of their own, whoever they say that they are.
        let (greedy, modest) = (own_address().to_string(), own_address().to_string());
        let guess = |source: &str, times: usize| {
            let mut curl = Command::new("curl");
            curl.args(["--silent", "--noproxy", "*", "--json", "{}", "--interface", source]);
            curl.args(["--header", &format!("x-forwarded-for: {modest}")]);
            output_of(
                curl.arg(format!("{url}/noughts.v1.PlayerService/RedeemDeviceCode?[1-{times}]")),
            )
        };
        assert!(guess(&greedy, 1100).contains("RATE_LIMITED"));
        assert!(!guess(&modest, 20).contains("RATE_LIMITED"));
        // But a proxy in front is believed.
        guess(FRONT_PROXY, 1100);
        assert!(guess(&modest, 20).contains("RATE_LIMITED"));
    })
    .await;
}
