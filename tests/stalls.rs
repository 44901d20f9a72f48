//! HTTP/2 ends a connection that looks abusive. A stall of the server must not make one look so.

use futures_util::{FutureExt, future::join_all, stream};
use rustix::process::Signal;
use tokio::sync::mpsc;

use crate::harness::{play_request::Command, play_response::Answer, *};

#[tokio::test]
async fn a_burst_of_commands_during_a_stall_is_slowed_and_all_are_answered() {
    const COMMANDS: i64 = 8000;
    let suite = Suite::start(Layout::FourProcesses);
    let Table { x, room, .. } = suite.table().await;
    let (commands, mut unsent) = mpsc::channel(1);
    let requests = stream::poll_fn(move |context| unsent.poll_recv(context));
    let mut answers = x.raw_rooms().play(requests).await.unwrap().into_inner();
    suite.process("rooms").signal(Signal::STOP);

    let command = Some(Command::GetRoom(GetRoomRequest { room_id: room.id }));
    let (sent, mut progress) = tokio::sync::watch::channel(0);
    tokio::spawn(async move {
        for id in 1..=COMMANDS {
            commands
                .send(PlayRequest { id, command: command.clone(), ..Default::default() })
                .await
                .unwrap();
            // Each command is then a frame of its own.
            for _ in 0..3 {
                tokio::task::yield_now().await;
            }
            sent.send_replace(id);
        }
    });
    let a_while = std::time::Duration::from_millis(200);
    while let Ok(Ok(())) = tokio::time::timeout(a_while, progress.changed()).await {}
    assert!(*progress.borrow() < COMMANDS, "the sender was not slowed");
    suite.process("rooms").signal(Signal::CONT);
    let (answers, ending) = in_time(drain(&mut answers)).await;
    let replies = answers.iter().filter(|it| matches!(it.answer, Some(Answer::GetRoom(_))));
    assert_eq!((replies.count(), ending.ok()), (COMMANDS as usize, Some(())));
}

#[tokio::test]
async fn watches_that_are_given_up_during_a_stall_cut_nobody_elses_stream() {
    let suite = Suite::start(Layout::FourProcesses);
    let mut table = suite.table().await;
    let mut bystander = table.o.stream(&table.room, None).await.unwrap();
    let impatient = suite.guest().await;
    impatient.me().await.unwrap();
    suite.process("rooms").signal(Signal::STOP);
    for _ in 0..4 {
        let mut opening = join_all((0..50).map(|_| impatient.stream(&table.room, None))).boxed();
        // These two calls share the watches' connection, so the gateway has passed the watches on.
        for _ in 0..2 {
            let mut info = info_service_client::InfoServiceClient::new(impatient.wire());
            tokio::select! {
                biased;
                _ = &mut opening => panic!("rooms is not frozen"),
                answer = info.get_server_info(GetServerInfoRequest {}) => drop(answer.unwrap()),
            }
        }
    }
    suite.process("rooms").signal(Signal::CONT);
    table.play(&[4]).await;
    in_time(room_until(&mut bystander, |room| room.version == table.room.version)).await;
}
