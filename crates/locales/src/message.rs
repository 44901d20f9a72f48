//! Something to say, before it is known in which language.

use std::collections::{BTreeMap, HashMap};

/// The key under which [`Message::into_metadata`] gives the ids.
const IDS: &str = "message_id";

/// One or more whole sentences of the catalogue, and the values in them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// With a space between each two.
    pub(crate) ids: String,
    pub(crate) values: BTreeMap<String, String>,
}

/// Makes a [`Message`], as in `message!("error-name-too-long", max = 24)`.
#[macro_export]
macro_rules! message {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Message::new($id)$(.with(stringify!($name), &$value))*
    };
}

impl Message {
    pub fn new(id: &str) -> Self {
        Self { ids: id.into(), values: BTreeMap::new() }
    }

    #[must_use]
    pub fn with(mut self, name: &str, value: &dyn ToString) -> Self {
        self.values.insert(name.into(), value.to_string());
        self
    }

    /// Adds a sentence. The two share their values.
    #[must_use]
    pub fn then(mut self, next: Self) -> Self {
        self.ids = format!("{} {}", self.ids, next.ids);
        self.values.extend(next.values);
        self
    }

    /// The values and the ids, from which another process can word the message anew.
    pub fn into_metadata(self) -> HashMap<String, String> {
        self.values.into_iter().chain([(IDS.into(), self.ids)]).collect()
    }

    pub fn from_metadata(mut metadata: HashMap<String, String>) -> Option<Self> {
        Some(Self { ids: metadata.remove(IDS)?, values: metadata.into_iter().collect() })
    }
}
