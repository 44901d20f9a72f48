//! A reply that is already bytes, so that a room is encoded once however many are shown it.

use std::marker::PhantomData;

use prost::{
    DecodeError, Message,
    bytes::{Buf, BufMut, Bytes},
    encoding::{DecodeContext, WireType, skip_field},
};

/// A `T`, as two runs of its fields. The first can be shared.
#[derive(Default)]
pub struct Encoded<T>(Bytes, Vec<u8>, PhantomData<T>);

impl<T: Message> Encoded<T> {
    /// A message that has only these encoded fields.
    pub fn of_fields(fields: Bytes) -> Self {
        Self(fields, Vec::new(), PhantomData)
    }

    /// The encoded `fields`, followed by `rest`, which must leave those fields unset.
    pub fn of_fields_and(fields: Bytes, rest: &T) -> Self {
        Self(fields, rest.encode_to_vec(), PhantomData)
    }

    pub fn of(message: &T) -> Self {
        Self::of_fields_and(Bytes::new(), message)
    }
}

impl<T> From<Encoded<T>> for Bytes {
    fn from(Encoded(fields, rest, _): Encoded<T>) -> Self {
        match (&*fields, &*rest) {
            (_, []) => fields,
            ([], _) => rest.into(),
            _ => [&*fields, &rest].concat().into(),
        }
    }
}

impl<T: Message> Message for Encoded<T> {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        buffer.put_slice(&self.0);
        buffer.put_slice(&self.1);
    }

    fn encoded_len(&self) -> usize {
        self.0.len() + self.1.len()
    }

    /// An `Encoded` is only ever sent, so decoding skips every field.
    fn merge_field(
        &mut self,
        number: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        skip_field(wire_type, number, buffer, context)
    }

    fn clear(&mut self) {
        *self = Self::of_fields(Bytes::new());
    }
}
