//! A data folder that cannot be used stops the start, and is never replaced by an empty one.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use crate::harness::*;

fn start_on(folder: &Path, data_dir: &str) -> String {
    complaint(noughts(folder).args(["--listen", "0", "--data-dir", data_dir]))
}

#[test]
fn an_unwritable_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    // Not even root can write in these.
    for data_dir in ["file", "file/data", "/proc/noughts", "/proc"] {
        let said = start_on(folder.path(), data_dir);
        assert!(
            said.contains(&format!("cannot write to {data_dir}")) && said.contains("--data-dir"),
            "{said}"
        );
    }
}

#[tokio::test]
async fn a_second_server_is_refused_and_the_first_goes_on() {
    let suite = Suite::start(Layout::OneProcess);
    let mut table = suite.table().await;
    let said = start_on(suite.folder.path(), "noughts-data");
    assert!(said.contains("rooms.db is in use by another process; stop that one"), "{said}");
    table.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn damage_is_named_and_left_as_it_is_until_the_file_is_restored() {
    let mut suite = Suite::start(Layout::OneProcess);
    let mut table = suite.table().await;
    table.play(&[4]).await;
    suite.stop("gateway").await;

    let data = suite.folder.path().join("noughts-data");
    let read = |name: &str| fs::read(data.join(name)).ok();
    let rooms = read("rooms.db").unwrap();
    let scribbled = [&rooms[..8192], &vec![0xab; rooms.len() - 8192]].concat();
    for (name, content, cause) in [
        ("rooms.db", None, "rooms.db is missing"),
        ("rooms.db", Some(vec![]), "rooms.db is damaged"),
        ("rooms.db", Some(b"not a database ".repeat(999)), "rooms.db is damaged"),
        ("rooms.db", Some(rooms[..rooms.len() / 2].to_vec()), "rooms.db is damaged"),
        ("rooms.db", Some(scribbled), "rooms.db is damaged"),
        ("rooms.db", read("matchmaking.db"), "rooms.db is damaged"),
        ("matchmaking.db", None, "matchmaking.db is missing"),
        ("matchmaking.db", Some(vec![b'\n']), "matchmaking.db is damaged"),
        ("secret", None, "secret is missing"),
        ("secret", Some(vec![]), "secret is damaged"),
        ("secret", Some(vec![0; 44]), "secret is damaged"),
    ] {
        let (path, whole) = (data.join(name), read(name).unwrap());
        content
            .as_ref()
            .map_or_else(|| fs::remove_file(&path), |content| fs::write(&path, content))
            .unwrap();
        let said = start_on(suite.folder.path(), "noughts-data");
        assert!(said.contains(cause) && said.contains("from a backup"), "{said}");
        assert!(read(name) == content, "{name} was changed: {said}");
        fs::write(path, whole).unwrap();
    }
    suite.restart();
    assert_eq!(table.x.rooms(false).await.unwrap(), [table.room]);
}

#[tokio::test]
async fn a_log_that_is_lost_after_a_crash_does_not_leave_an_empty_database() {
    let mut suite = Suite::start(Layout::OneProcess);
    let Table { x, room, .. } = suite.table().await;
    suite.kill_all();

    let path = suite.folder.path().join("noughts-data/rooms.db-wal");
    let log = fs::read(&path).unwrap();
    let refuses = |cause| {
        let said = start_on(suite.folder.path(), "noughts-data");
        assert!(said.contains(cause) && said.contains("from a backup"), "{said}");
    };
    fs::remove_file(&path).unwrap();
    refuses("rooms.db lacks its latest changes");
    fs::write(&path, "").unwrap();
    refuses("rooms.db lacks its latest changes");
    fs::write(&path, [&[0; 32], &log[32..]].concat()).unwrap();
    refuses("rooms.db-wal is damaged");

    fs::write(&path, log).unwrap();
    suite.restart();
    assert_eq!(x.latest(&room).await, room);
}

#[tokio::test]
async fn the_kept_secret_is_not_replaced_while_any_file_shows_that_there_were_players() {
    let mut suite = Suite::start(Layout::OneProcess);
    suite.kill_all();

    let data = suite.folder.path().join("noughts-data");
    ["secret", "matchmaking.db"]
        .into_iter()
        .for_each(|name| fs::remove_file(data.join(name)).unwrap());
    assert!(start_on(suite.folder.path(), "noughts-data").contains("secret is missing"));
    assert!(!data.join("secret").exists());
}

#[test]
fn a_path_that_was_not_meant_as_written_makes_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    for (path, cause) in [
        ("\"/data\"", "quotes"),
        ("$HOME/games", "expanded"),
        ("~ana/games", "in full"),
        ("games # ours", "comment"),
        ("postgres://db/games", "--database-url"),
    ] {
        let said =
            complaint(noughts(folder.path()).arg("--listen=0").env("NOUGHTS_DATA_DIR", path));
        assert!(said.contains("NOUGHTS_DATA_DIR") && said.contains(cause), "{said}");
    }
    fs::write(folder.path().join("noughts.toml"), r#"data-dir = "D:\noughts""#).unwrap();
    let said = complaint(noughts(folder.path()).args(["--listen=0", "--config=noughts.toml"]));
    assert!(said.contains("control character") && said.contains("'single quotes'"), "{said}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn the_log_names_the_folder_and_says_when_it_is_new_and_only_its_owner_can_read_the_files() {
    let mut suite = Suite::stopped(Layout::OneProcess, &[]);
    let data = suite.folder.path().canonicalize().unwrap().join("noughts-data");
    fs::create_dir(&data).unwrap();
    let files = || {
        fs::read_dir(&data)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|it| !it.ends_with("backup.lock"))
    };
    for ending in [", which is new", "\n"] {
        suite.restart();
        suite
            .process("gateway")
            .logs(&format!("games are kept in {}{ending}", data.display()))
            .await;
        suite.table().await;
        suite.kill_all();
        for file in files() {
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
            // As 0.1.0 left them, or a restore does.
            fs::set_permissions(file, fs::Permissions::from_mode(0o644)).unwrap();
        }
    }
}

#[tokio::test]
async fn data_that_a_later_release_has_migrated_is_refused() {
    for database_url in [None, Some(fresh_database())] {
        let mut suite = Suite::stopped(Layout::OneProcess, &["--secret", SECRET]);
        suite.database_url = database_url;
        suite.restart();
        suite.kill_all();
        let migrate =
            "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                       SELECT 99, '', success, checksum, 0 FROM _sqlx_migrations WHERE version = 1";
        suite.sql("matchmaking", migrate).await;
        let mut commands = vec![suite.command("gateway", 0)];
        if suite.database_url.is_none() {
            commands.push(suite.tool(&["backup", "backup", "--secret", SECRET]));
            commands.push(suite.tool(&["copy", "--database-url", &fresh_database()]));
        }
        for mut command in commands {
            let said = complaint(&mut command);
            assert!(said.contains("migrated by a later release"), "{said}");
        }
    }
}
