//! The one place where this service reads the wall clock.

use crate::room::Time;

pub(crate) fn now() -> Time {
    Time(noughts_service::clock::now())
}
