//! A program for each release of the client crate, which must go on compiling and working.

mod v0_1_0;
mod v0_2_0;

use crate::harness::*;

#[tokio::test]
async fn a_frontend_written_for_0_1_0_works() {
    let suite = Suite::start(Layout::OneProcess);
    in_time(async { v0_1_0::run(&suite.url()).await.unwrap() }).await;
}

#[tokio::test]
async fn a_backend_written_for_0_2_0_works() {
    let suite = Suite::with_keys(Layout::OneProcess, &[]);
    in_time(async { v0_2_0::run(&suite.url(), API_KEY).await.unwrap() }).await;
}
