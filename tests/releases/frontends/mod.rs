//! A program for each release of the client crate, which must go on compiling and working.

mod v0_1_0;

use crate::harness::*;

#[tokio::test]
async fn a_frontend_written_for_0_1_0_works() {
    let suite = Suite::start(Layout::OneProcess);
    in_time(async { v0_1_0::run(&suite.url()).await.unwrap() }).await;
}
