//! The server's own words in the caller's language, and an operator's catalogues.

use std::fs;

use futures_util::stream;
use noughts_proto::error_metadata;
use tonic::Request;

use crate::harness::{play_request::Command, play_response::Answer, *};

in_layouts! {
    errors_the_coach_and_descriptions_are_in_the_callers_language: one_process, four_processes;
    a_subscription_keeps_the_language_that_it_was_last_made_in: one_process, postgres;
}

fn in_spanish<T>(message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.metadata_mut().insert("accept-language", "fr, es-MX;q=0.8".parse().unwrap());
    request
}

async fn errors_the_coach_and_descriptions_are_in_the_callers_language(layout: Layout) {
    let suite = Suite::start(layout);
    let Table { o, room, .. } = suite.table().await;
    let portuguese = o.with_language("pt").unwrap();
    assert_eq!(portuguese.server_info().await.unwrap().languages, ["en", "pt-BR", "es"]);
    for client in [portuguese.clone(), portuguese.without_play()] {
        let refusal = client.make_move(&room, 4).await.unwrap_err();
        assert_eq!(refusal.reason(), Some(ErrorReason::NotYourTurn));
        assert!(refusal.to_string().contains("sua vez"), "{refusal}");
    }
    assert_eq!(o.make_move(&room, 4).await.unwrap_err().to_string(), "It is not your turn.");
    let position = Position {
        rules: None,
        board: "XX.OO....".into(),
        turn: Mark::X.into(),
        recent_moves: vec![],
    };
    let advice = portuguese.analyze(position).await.unwrap().advice;
    assert!(advice.contains("canto"), "{advice}");
    let (ours, theirs) = (o.opponents().await.unwrap(), portuguese.opponents().await.unwrap());
    assert!(ours[0].description.starts_with("Plays for fun") && !theirs[0].description.is_empty());
    assert_ne!(ours[0].description, theirs[0].description);

    let request = StartSharedGameRequest { o_name: Some("x".repeat(25)), ..Default::default() };
    let refusal = o.raw_matchmaking().start_shared_game(in_spanish(request)).await.unwrap_err();
    assert!(refusal.message().contains("nombre") && refusal.message().contains("24"), "{refusal}");
    let metadata = error_metadata(&refusal);
    assert_eq!([&metadata["field"], &metadata["max"]], ["o_name", "24"]);

    let command = Some(Command::GetRoom(GetRoomRequest::default()));
    let commands = stream::iter([PlayRequest { id: 1, command, ..Default::default() }]);
    let mut answers = o.raw_rooms().play(in_spanish(commands)).await.unwrap().into_inner();
    let Some(Answer::End(end)) = until(&mut answers, |it| it.id == 1).await.answer else {
        panic!()
    };
    assert!(end.message.contains("sala"), "{end:?}");
    assert_eq!(end.metadata["message_id"], "error-no-such-room");
}

async fn a_subscription_keeps_the_language_that_it_was_last_made_in(layout: Layout) {
    let suite = Suite::start(layout);
    let player = suite.guest().await;
    // The curve's own generator, which is as good a public key as any.
    let p256dh =
        "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU";
    let keys = Some(PushKeys { p256dh: p256dh.into(), auth: "A".repeat(22) });
    let request = SubscribeRequest { endpoint: "https://push.example/1".into(), keys };
    for (request, language) in [(in_spanish(request.clone()), "es"), (Request::new(request), "en")]
    {
        player.raw_notifications().subscribe(request).await.unwrap();
        let export_my_data_response::Part::Profile(profile) = &player.export().await.unwrap()[0]
        else {
            panic!()
        };
        assert_eq!(profile.push_languages, [language]);
    }
}

#[tokio::test]
async fn a_limits_refusal_is_translated_with_its_wait() {
    let suite = Suite::with_limits(&[]);
    let player = suite.guest().await.impatient().with_language("es").unwrap();
    let refusal = eventually(async || player.rename("Ana").await.err()).await;
    assert!(
        matches!(refusal, noughts_client::Error::Limited { retry_after, .. } if !retry_after.is_zero())
    );
    assert!(
        refusal.to_string().contains("momento") && !refusal.to_string().contains("Try"),
        "{refusal}"
    );
}

#[tokio::test]
async fn an_operators_files_add_a_language_and_reword_one_as_windows_saves_them() {
    let folder = tempfile::tempdir().unwrap();
    let french = "\u{feff}# Nos mots\r\nerror-not-your-turn = Ce n’est pas à toi.\r\n";
    fs::write(
        folder.path().join("FR.FTL"),
        Vec::from_iter(french.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    fs::write(folder.path().join("en.ftl"), "\u{feff}error-not-your-turn = Wait!").unwrap();
    fs::write(folder.path().join("._fr.ftl"), [0xff]).unwrap();
    let suite =
        Suite::with_flags(Layout::OneProcess, &["--locales", folder.path().to_str().unwrap()]);
    let Table { o, room, .. } = suite.table().await;
    assert_eq!(o.server_info().await.unwrap().languages, ["en", "pt-BR", "es", "fr"]);
    for (client, words) in
        [(o.with_language("fr-CA").unwrap(), "Ce n’est pas à toi."), ((*o).clone(), "Wait!")]
    {
        assert_eq!(client.make_move(&room, 4).await.unwrap_err().to_string(), words);
    }
}

#[test]
fn a_bad_catalogue_stops_the_start_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let start =
        || complaint(noughts(folder.path()).args(["--listen", "127.0.0.1:0", "--locales", "."]));
    assert!(start().contains("has no .ftl file"));
    for (content, words) in [
        (&b"close = Fermer\r\ncancle = Annuler"[..], "fr.ftl, line 2: there is no message cancle"),
        (b"\n\nclose = Ferm\xe9", "fr.ftl, line 3: it is not UTF-8"),
    ] {
        fs::write(folder.path().join("fr.ftl"), content).unwrap();
        assert!(start().contains(words), "{}", start());
    }
    assert!(!folder.path().join("noughts-data").exists());
}
