//! `noughts admin`, and who can reach its API.

use noughts_proto::internal::v1::{CountRoomsRequest, admin_service_client::AdminServiceClient};
use serde_json::{Value, json};
use tonic::{Code, transport::Channel};

use crate::harness::*;

in_layouts! {
    it_counts_finds_shows_and_closes_rooms: one_process, replicas;
    it_finds_renames_suspends_and_recovers_players: one_process;
    it_needs_the_secret_and_is_not_public: one_process, four_processes;
}

/// With the URL of the admin API.
pub(crate) fn administered(layout: Layout) -> (Suite, String) {
    let mut suite = Suite::stopped(layout, &[]);
    let mut url = suite.url_of("rooms");
    if layout.is_one_process() {
        suite.set_variables(&[("NOUGHTS_ADMIN_LISTEN", &format!("{}:18090", suite.addresses[0]))]);
        url = format!("http://{}:18090", suite.addresses[0]);
    }
    suite.restart();
    (suite, url)
}

fn admin(suite: &mut Suite, arguments: &[&str]) -> String {
    output_of(suite.tool(&["admin"]).args(arguments))
}

pub(crate) fn admin_json(suite: &mut Suite, arguments: &[&str]) -> Value {
    serde_json::from_str(&admin(suite, &[arguments, &["--json"]].concat())).unwrap()
}

async fn it_counts_finds_shows_and_closes_rooms(layout: Layout) {
    let (mut suite, _) = administered(layout);
    let (x, o) = (suite.guest().await, suite.guest().await);
    o.rename("Zoë 100%").await.unwrap();
    let mut table = Table::seat(x, o).await;
    table.play(&[4, 0]).await;
    let Table { x, room, .. } = table;
    let solo = x.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
    let waiting = x.create_invite(SeatChoice::default(), None).await.unwrap();

    x.rename("Renamed").await.unwrap();
    let friend = &room.o.as_ref().unwrap().player_id;
    for (search, expected) in [
        (&[][..], &[&waiting, &solo, &room][..]),
        (&["--limit", "2"], &[&waiting, &solo]),
        (&["ZOË"], &[&room]),
        (&["renamed"], &[&waiting, &solo, &room]),
        (&["%"], &[&room]),
        (&[friend], &[&room]),
        (&[&solo.url], &[&solo]),
        (&["--status", "playing"], &[&solo, &room]),
        (&["--status", "playing", "--mode", "invite"], &[&room]),
        (&["nobody"], &[]),
    ] {
        let found = admin_json(&mut suite, &[&["rooms"], search].concat());
        let ids = Vec::from_iter(found["rooms"].as_array().unwrap().iter().map(|room| &room["id"]));
        assert_eq!(
            json!(ids),
            json!(Vec::from_iter(expected.iter().map(|room| &room.id))),
            "{search:?}"
        );
    }
    let listed = admin(&mut suite, &["rooms", "zoë"]);
    assert!(
        listed.contains(&room.id) && listed.ends_with("playing        1  Pip, Zoë 100%"),
        "{listed}"
    );
    let shown = admin(&mut suite, &["show", &room.url]);
    for part in ["game 1: X to move\n  O . .\n  . X .\n  . . .", "X played square 4", "O joined"] {
        assert!(shown.contains(part), "{shown}");
    }

    let mut stream = x.stream(&room, None).await.unwrap();
    assert_eq!(
        admin(&mut suite, &["close", &room.id.to_lowercase()]),
        format!("{} is closed", room.id)
    );
    let closed = room_until(&mut stream, |seen| seen.status() == RoomStatus::Closed).await;
    assert_eq!(ending(&closed), (Mark::Unspecified, EndReason::Abandoned));
    suite.restart();
    assert_eq!(
        admin_json(&mut suite, &["close", &room.id])["room"]["version"],
        closed.version.to_string()
    );
    let history = admin_json(&mut suite, &["show", &room.id])["events"].take();
    assert_eq!(history[closed.version as usize - 1]["roomClosed"], json!({ "byOperator": true }));
    assert_eq!(
        admin_json(&mut suite, &["totals"]),
        json!({ "players": 2, "rooms": 3, "openRooms": 2 })
    );
    assert!(complaint(&mut suite.tool(&["admin", "show", "nothing"])).contains("no such room"));
}

async fn it_finds_renames_suspends_and_recovers_players(layout: Layout) {
    let (mut suite, _) = administered(layout);
    let Table { x, room, .. } = suite.table().await;
    x.rename("Zoë").await.unwrap();
    assert!(admin(&mut suite, &["players", "ZOE"]).contains(&x.id));
    admin(&mut suite, &["rename", &x.id, "Gil", "--lock"]);
    admin(&mut suite, &["suspend", &x.id, "--for", "3d", "--reason", "spam"]);
    until_refused(ErrorReason::PlayerSuspended, async || x.rooms(true).await).await;
    let shown = admin(&mut suite, &["player", &x.id]);
    assert!(["Gil", "locked", "suspended", "spam"].iter().all(|it| shown.contains(it)), "{shown}");
    admin(&mut suite, &["lift-suspension", &x.id]);
    admin(&mut suite, &["revoke-tokens", &x.id]);
    let code = admin_json(&mut suite, &["recover", &x.id])["code"].take();
    let x = x.bearing(&x.redeem_device_code(code.as_str().unwrap()).await.unwrap().token);
    admin(&mut suite, &["end-game", &room.url, "o"]);
    assert_eq!(ending(&x.latest(&room).await), (Mark::O, EndReason::Ruling));

    let actions = admin_json(&mut suite, &["actions"])["actions"].take();
    assert_eq!(
        Vec::from_iter(actions.as_array().unwrap().iter().map(|it| &it["actor"])),
        ["admin"; 6]
    );
    assert!(admin(&mut suite, &["actions", &x.id]).contains("Zoë"));
    assert!(
        complaint(&mut suite.tool(&["admin", "player", "ext:nobody"]))
            .contains("no player has that id")
    );
}

async fn it_needs_the_secret_and_is_not_public(layout: Layout) {
    let (mut suite, admin_url) = administered(layout);
    for (url, refusal) in [(admin_url, Code::Unauthenticated), (suite.url(), Code::Unimplemented)] {
        let mut client = AdminServiceClient::new(Channel::from_shared(url).unwrap().connect_lazy());
        assert_eq!(client.count_rooms(CountRoomsRequest {}).await.unwrap_err().code(), refusal);
    }
    let said = complaint(&mut suite.tool(&["admin", "totals", "--secret", &"x".repeat(32)]));
    assert!(said.contains("another secret"), "{said}");
    let public = suite.url().replace("http://", "");
    let said = complaint(&mut suite.tool(&["admin", "totals", "--admin-listen", &public]));
    assert!(said.contains("not its public port"), "{said}");

    suite.kill_all();
    assert!(complaint(&mut suite.tool(&["admin", "totals"])).contains("cannot reach"));
    assert!(
        complaint(noughts(suite.folder.path()).args(["admin", "totals"]))
            .contains("--admin-listen")
    );
}

#[tokio::test]
async fn a_damaged_room_hides_no_other_and_its_work_shows_as_overdue() {
    let mut suite = Suite::stopped(Layout::Replicas, &[]);
    suite.has_metrics = true;
    suite.restart();
    let (sound, damaged) = (suite.table().await.room, suite.table().await.room);
    suite.kill("rooms");
    let damage = format!(
        "UPDATE noughts_rooms.rooms SET state = 'x', due_time = 1 WHERE id = '{}'",
        damaged.id
    );
    psql(suite.database_url.as_ref().unwrap(), &damage);
    suite.revive("rooms");
    let found = admin_json(&mut suite, &["rooms"])["rooms"].take();
    assert_eq!((&found[0]["id"], &found[1]), (&json!(sound.id), &Value::Null));
    let is_overdue = |line: &str| {
        line.strip_prefix("noughts_work_oldest_age_seconds ")
            .is_some_and(|age| (3.0..1000.0).contains(&age.parse().unwrap()))
    };
    eventually(async || suite.metrics().lines().any(is_overdue).then_some(())).await;
}
