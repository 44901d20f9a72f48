//! The limit on wrong keys.

use tonic::Status;

use super::{address::Address, table::Limits};

const MAX_KEY_HOLDERS: usize = 10_000;

impl Limits {
    /// Compares a key with `find`, unless the address has used up its guesses. An address that has shown
    /// a right key still gets in with one, so that nobody who shares it can lock the backend out.
    pub(crate) fn try_key<T>(
        &self,
        address: Address,
        find: impl FnOnce() -> Option<T>,
    ) -> Result<Option<T>, Status> {
        let charge =
            || self.key_guesses.take(address.into()).map_err(|refusal| self.refuse(refusal));
        let mut holders = self.key_holders.lock();
        if holders.contains(&address) {
            return find().map_or_else(|| charge().map(|()| None), |found| Ok(Some(found)));
        }
        charge()?;
        Ok(find().inspect(|_| {
            if holders.len() == MAX_KEY_HOLDERS {
                holders.clear();
            }
            holders.insert(address);
        }))
    }
}
