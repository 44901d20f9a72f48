//! A data folder that cannot be used stops the start, and is never replaced by an empty one.

use std::{fs, path::Path};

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
async fn the_kept_secret_is_neither_replaced_nor_passed_over_in_silence() {
    let mut suite = Suite::start(Layout::OneProcess);
    suite.flags = vec![format!("--secret={SECRET}")];
    suite.restart();
    suite.process("gateway").logs("locked out").await;
    suite.kill_all();

    let data = suite.folder.path().join("noughts-data");
    ["secret", "matchmaking.db"]
        .into_iter()
        .for_each(|name| fs::remove_file(data.join(name)).unwrap());
    assert!(start_on(suite.folder.path(), "noughts-data").contains("secret is missing"));
    assert!(!data.join("secret").exists());
}
