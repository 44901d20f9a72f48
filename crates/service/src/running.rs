use noughts_base::Tasks;
use noughts_store::Database;

use crate::Handler;

/// A service that has a database and background tasks, and so has to be stopped.
pub struct RunningService {
    pub handler: Handler,
    tasks: Tasks,
    database: Database,
}

impl RunningService {
    /// Adds the task that scrubs deleted data from the database's files.
    pub fn new(handler: Handler, tasks: Tasks, database: Database) -> Self {
        tasks.spawn("scrubbing of the database", database.clone().scrub_forever());
        Self { handler, tasks, database }
    }

    pub async fn stop(self) {
        self.tasks.stop().await;
        self.database.close().await;
    }
}
