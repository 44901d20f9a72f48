//! `noughts backup`, of a server that is busy.

use std::{
    cell::{Cell, RefCell},
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    process::Command,
};

use futures_util::future::join_all;
use tokio::task::spawn_blocking;

use crate::harness::*;

in_layouts! {
    one_taken_under_load_is_restored_and_played_on: one_process;
}

async fn one_taken_under_load_is_restored_and_played_on(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut backup = suite.tool(&["backup", "backups/first"]);
    // New players all the time, since a seat that is copied without its player is the danger.
    let (tables, is_done) = (RefCell::new(Vec::new()), Cell::new(false));
    let load = async || {
        while !is_done.get() {
            let mut table = suite.table().await;
            table.play(&[0]).await;
            tables.borrow_mut().push(table);
        }
    };
    let backing_up = async {
        let before = eventually(async || Some(tables.borrow().len()).filter(|&it| it >= 30)).await;
        let said = spawn_blocking(move || output_of(&mut backup)).await.unwrap();
        assert!(said.starts_with("backed up and verified backups/first"), "{said}");
        is_done.set(true);
        before
    };
    let (before, _) = tokio::join!(backing_up, join_all((0..8).map(|_| load())));
    let folder = suite.folder.path().join("backups/first");
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);

    // In one process, and so with no secret but the backup's.
    suite.kill_all();
    let address = suite.url().replace("http://", "");
    let _restored =
        Process::serve(noughts(&folder).args(["--data-dir", ".", "--listen", &address]));
    for (index, mut table) in tables.into_inner().into_iter().enumerate() {
        for player in [&table.x, &table.o] {
            // Its token is good whether or not the player was copied.
            if !player.rooms(true).await.unwrap().is_empty() {
                player.me().await.unwrap();
            }
        }
        if index < before {
            assert_eq!(game(&table.x.latest(&table.room).await).board, "X........");
            table.play(&FIRST_WINS[1..]).await;
        }
    }
}

#[tokio::test]
async fn what_stops_one_is_one_line_and_leaves_nothing() {
    let mut suite = Suite::start(Layout::OneProcess);
    suite.table().await;
    suite.stop("gateway").await;
    let home = suite.folder.path().to_owned();
    let limited = ["--fsize=8192", env!("CARGO_BIN_EXE_noughts"), "backup", "copy"];
    let said =
        complaint(Command::new(program("prlimit")).args(limited).env_clear().current_dir(&home));
    assert!(said.contains("ulimit -f"), "{said}");
    let mut fails = |arguments: &[&str], cause: &str| {
        let said = complaint(suite.tool(&["backup"]).args(arguments));
        assert!(said.contains(cause), "{said}");
        assert_eq!(home.read_dir().unwrap().count(), 1, "{said}");
    };
    fails(&[], "<FOLDER> is missing");
    fails(&["noughts-data"], "not an empty folder");
    fails(&["copy", "--data-dir", "elsewhere"], "there is no elsewhere/rooms.db");
    fails(&["copy", "--database-url", "postgres://db/games"], "pg_dump");
    fails(&["copy", "--secret", SECRET], "another secret");
    fs::remove_file(home.join("noughts-data/secret")).unwrap();
    fails(&["copy"], "there is no noughts-data/secret");
    let mut bytes = fs::read(home.join("noughts-data/rooms.db")).unwrap();
    bytes[4096..].fill(0xff);
    fs::write(home.join("noughts-data/rooms.db"), bytes).unwrap();
    fails(&["copy", "--secret", SECRET], "malformed");
}

#[tokio::test]
async fn one_goes_into_a_volume_or_through_a_link_and_clears_what_an_interrupted_one_left() {
    let mut suite = Suite::start(Layout::OneProcess);
    let mut table = suite.table().await;
    let home = suite.folder.path().to_owned();
    let drafts = [
        ".unfinished-backup-a",
        "volume/.unfinished-backup-b",
        ".unfinished-backup-busy",
        "monday/.unfinished-backup-c",
        "half-moved/.unfinished-backup-d",
    ];
    for folder in drafts.iter().chain(&["volume/lost+found", "half-moved/rooms.db"]) {
        fs::create_dir_all(home.join(folder)).unwrap();
    }
    let said = complaint(&mut suite.tool(&["serve", "--listen=0", "--data-dir=volume"]));
    assert!(said.contains("a backup that was interrupted"), "{said}");
    let still_running = fs::File::open(home.join(drafts[2])).unwrap();
    still_running.lock().unwrap();
    symlink("volume", home.join("link")).unwrap();
    let inode = || home.join("volume").metadata().unwrap().ino();
    let before = inode();

    output_of(&mut suite.tool(&["backup", "link"]));
    assert_eq!(inode(), before, "a mounted folder cannot be replaced");
    assert_eq!(drafts.map(|draft| home.join(draft).exists()), [false, false, true, false, true]);
    suite.flags = vec!["--data-dir=volume".into()];
    suite.restart();
    table.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn it_has_every_secret_that_the_server_was_given() {
    let mut suite = Suite::start(Layout::OneProcess);
    let early = suite.guest().await;
    let kept = fs::read_to_string(suite.folder.path().join("noughts-data/secret")).unwrap();
    let both = format!("--secret={SECRET},{}", kept.trim());
    suite.flags = vec![both.clone()];
    suite.restart();
    let late = suite.guest().await;
    assert!(complaint(&mut suite.tool(&["backup", "copy"])).contains("another secret"));
    output_of(&mut suite.tool(&["backup", "copy", &both]));
    suite.flags = vec!["--data-dir=copy".into()];
    suite.restart();
    early.me().await.unwrap();
    late.me().await.unwrap();
}

#[tokio::test]
async fn a_dump_of_postgresql_is_restored_as_the_manual_says() {
    let mut suite = Suite::start(Layout::Replicas);
    let mut table = suite.table().await;
    table.play(&FIRST_WINS[..2]).await;
    for tool in ["pg_dump", "pg_restore"] {
        let line =
            include_str!("../docs/operations.md").lines().find(|line| line.starts_with(tool));
        let line = line.unwrap().replacen(tool, program(tool).to_str().unwrap(), 1);
        let url = suite.database_url.get_or_insert_with(fresh_database);
        output_of(
            Command::new("sh")
                .args(["-c", &line])
                .env("NOUGHTS_DATABASE_URL", url)
                .current_dir(&suite.folder),
        );
        suite.database_url.take_if(|_| tool == "pg_dump");
    }
    suite.restart();
    table.o.me().await.unwrap();
    table.play(&FIRST_WINS[2..]).await;
}
