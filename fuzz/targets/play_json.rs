//! Any bytes as a WebSocket's JSON command. A refusal is short, however long the command.

#![no_main]

use std::sync::LazyLock;

use bytes::Bytes;
use noughts_connect::{JsonCodec, Schema};
use noughts_proto::PUBLIC_DESCRIPTORS;

static CODEC: LazyLock<JsonCodec> = LazyLock::new(|| {
    let schema = Schema::new(&[PUBLIC_DESCRIPTORS]).expect("a schema");
    schema.json_codec("/noughts.v1.RoomService/Play").expect("the method exists")
});

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    if let Err(refusal) = CODEC.read(Bytes::copy_from_slice(json)) {
        assert!(refusal.message().len() < 2000, "{}", refusal.message());
    }
});
