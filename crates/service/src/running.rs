use noughts_base::Tasks;
use noughts_store::Database;

use crate::{DirectHandler, Handler, Link, Secrets};

/// A service that has a database and background tasks, and so has to be stopped.
pub struct RunningService {
    pub handler: Handler,
    direct: Option<DirectHandler>,
    tasks: Tasks,
    database: Database,
}

impl RunningService {
    /// Adds the database's own task.
    pub fn new(handler: Handler, tasks: Tasks, database: Database) -> Self {
        tasks.spawn("upkeep of the database", database.clone().maintain());
        Self { handler, direct: None, tasks, database }
    }

    #[must_use]
    pub fn with_direct(self, direct: DirectHandler) -> Self {
        Self { direct: Some(direct), ..self }
    }

    /// For the other services of this process.
    pub fn link(&self, secrets: &Secrets) -> Link {
        Link::direct(self.handler.clone(), self.direct.clone(), secrets)
    }

    pub async fn stop(self) {
        self.tasks.stop().await;
        self.database.close().await;
    }
}
