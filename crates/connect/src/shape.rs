//! Writes a binary reply as JSON in one pass. prost-reflect first builds a tree of maps, which is much of
//! the cost of a browser's move. It still writes whatever is unusual, and the test compares the two.

use std::io::Write;

use prost::{
    Message,
    encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field},
};
use prost_reflect::{
    Kind, MessageDescriptor,
    prost_types::{Duration, Timestamp},
};

/// Ends a type that contains itself.
const MAX_DEPTH: usize = 10;

/// A message's fields, by number.
pub(crate) struct Shape(Vec<Option<Field>>);

struct Field {
    /// With its quotes and colon.
    key: String,
    is_list: bool,
    value: Value,
}

enum Value {
    Bool,
    Int32,
    Int64,
    Double,
    Text,
    /// The names, by number.
    Enum(Vec<(i32, String)>),
    Timestamp,
    Duration,
    Message(Shape),
    /// Only errors have one, so it is left to prost-reflect.
    Map,
}

impl Shape {
    /// None if it has a kind of field that is not known here.
    pub(crate) fn of(message: &MessageDescriptor) -> Option<Self> {
        Self::at_depth(message, 0)
    }

    fn at_depth(message: &MessageDescriptor, depth: usize) -> Option<Self> {
        let mut fields = Vec::new();
        for field in message.fields() {
            if field.number() >= u64::BITS || depth > MAX_DEPTH {
                return None;
            }
            fields.resize_with(field.number() as usize, || None);
            fields.push(Some(Field {
                key: format!("\"{}\":", field.json_name()),
                is_list: field.is_list(),
                value: if field.is_map() { Value::Map } else { Value::of(field.kind(), depth)? },
            }));
        }
        Some(Self(fields))
    }

    /// None unless it is encoded as prost does it, with each field in one place.
    pub(crate) fn to_json(&self, message: &[u8]) -> Option<Vec<u8>> {
        let mut json = Vec::with_capacity(4 * message.len());
        self.write(message, &mut json).map(|()| json)
    }

    fn write(&self, mut message: &[u8], json: &mut Vec<u8>) -> Option<()> {
        json.push(b'{');
        let (mut seen, mut open_list) = (0u64, None);
        while !message.is_empty() {
            let (number, wire_type) = decode_key(&mut message).ok()?;
            let Some(Some(field)) = self.0.get(number as usize) else {
                skip_field(wire_type, number, &mut message, DecodeContext::default()).ok()?;
                continue;
            };
            if open_list == Some(number) {
                json.push(b',');
            } else if seen & 1 << number == 0 {
                json.extend(open_list.take().map(|_| b']'));
                json.extend((seen != 0).then_some(b','));
                json.extend_from_slice(field.key.as_bytes());
                json.extend(field.is_list.then_some(b'['));
                (seen, open_list) = (seen | 1 << number, field.is_list.then_some(number));
            } else {
                return None;
            }
            if wire_type == field.value.wire_type() {
                field.value.write(&mut message, json)?;
            } else if wire_type == WireType::LengthDelimited && field.is_list {
                field.value.write_packed(take_delimited(&mut message)?, json)?;
            } else {
                return None;
            }
        }
        json.extend(open_list.map(|_| b']'));
        json.push(b'}');
        Some(())
    }
}

impl Value {
    fn of(kind: Kind, depth: usize) -> Option<Self> {
        Some(match kind {
            Kind::Bool => Self::Bool,
            Kind::Int32 => Self::Int32,
            Kind::Int64 => Self::Int64,
            Kind::Double => Self::Double,
            Kind::String => Self::Text,
            Kind::Enum(names) => Self::Enum(
                names.values().map(|it| (it.number(), format!("\"{}\"", it.name()))).collect(),
            ),
            Kind::Message(message) => match message.full_name().strip_prefix("google.protobuf.") {
                Some("Timestamp") => Self::Timestamp,
                Some("Duration") => Self::Duration,
                Some(_) => return None,
                None => Self::Message(Shape::at_depth(&message, depth + 1)?),
            },
            _ => return None,
        })
    }

    fn wire_type(&self) -> WireType {
        match self {
            Self::Bool | Self::Int32 | Self::Int64 | Self::Enum(_) => WireType::Varint,
            Self::Double => WireType::SixtyFourBit,
            _ => WireType::LengthDelimited,
        }
    }

    fn write_packed(&self, mut values: &[u8], json: &mut Vec<u8>) -> Option<()> {
        self.write(&mut values, json)?;
        while !values.is_empty() {
            json.push(b',');
            self.write(&mut values, json)?;
        }
        Some(())
    }

    fn write(&self, bytes: &mut &[u8], json: &mut Vec<u8>) -> Option<()> {
        match self {
            Self::Bool => serde_json::to_writer(json, &(decode_varint(bytes).ok()? != 0)).ok(),
            Self::Int32 => serde_json::to_writer(json, &(decode_varint(bytes).ok()? as i32)).ok(),
            Self::Int64 => write!(json, "\"{}\"", decode_varint(bytes).ok()? as i64).ok(),
            Self::Double => {
                let number = f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
                serde_json::to_writer(json, &number.is_finite().then_some(number)?).ok()
            }
            Self::Text => {
                serde_json::to_writer(json, str::from_utf8(take_delimited(bytes)?).ok()?).ok()
            }
            Self::Enum(names) => {
                let number = decode_varint(bytes).ok()? as i32;
                let (_, name) = names.iter().find(|(known, _)| *known == number)?;
                json.write_all(name.as_bytes()).ok()
            }
            Self::Timestamp => {
                write!(json, "\"{}\"", Timestamp::decode(take_delimited(bytes)?).ok()?).ok()
            }
            Self::Duration => {
                write!(json, "\"{}\"", Duration::decode(take_delimited(bytes)?).ok()?).ok()
            }
            Self::Message(shape) => shape.write(take_delimited(bytes)?, json),
            Self::Map => None,
        }
    }
}

fn take_delimited<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(decode_varint(bytes).ok()?).ok()?;
    bytes.split_off(..length)
}

#[cfg(test)]
mod tests {
    use prost_reflect::{DescriptorPool, DynamicMessage, Value as Any};
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};

    use super::*;

    fn arbitrary(of_type: MessageDescriptor, rng: &mut StdRng) -> DynamicMessage {
        let mut message = DynamicMessage::new(of_type.clone());
        if of_type.package_name() == "google.protobuf" {
            let unit = [1, 1000, 1_000_000, 1_000_000_000][rng.random_range(0..4)];
            message.set_field_by_number(1, Any::I64(rng.random_range(0..4_000_000_000)));
            message
                .set_field_by_number(2, Any::I32(rng.random_range(0..1_000_000_000) / unit * unit));
            return message;
        }
        for field in of_type.fields().filter(|field| !field.is_map()) {
            let count = rng.random_range(0..4);
            let mut values = (0..count).map(|_| match field.kind() {
                Kind::Bool => Any::Bool(rng.random()),
                Kind::Int32 => Any::I32(rng.random::<i32>() >> rng.random_range(0..32)),
                Kind::Int64 => Any::I64(rng.random::<i64>() >> rng.random_range(0..64)),
                Kind::Double => Any::F64(rng.random_range(-3000.0..3000.0)),
                Kind::String => {
                    Any::String("a\"\\\n\0é🐢</".chars().filter(|_| rng.random()).collect())
                }
                Kind::Enum(names) => Any::EnumNumber(names.values().choose(rng).unwrap().number()),
                Kind::Message(of_type) => Any::Message(arbitrary(of_type, rng)),
                other => panic!("{other:?}"),
            });
            let value =
                if field.is_list() { Some(Any::List(values.collect())) } else { values.next() };
            value.into_iter().for_each(|value| message.set_field(&field, value));
        }
        message
    }

    #[test]
    fn every_public_reply_is_written_as_prost_reflect_would() {
        let pool = DescriptorPool::decode(noughts_proto::PUBLIC_DESCRIPTORS).unwrap();
        let mut rng = StdRng::seed_from_u64(1);
        let methods = pool.services().flat_map(|it| Vec::from_iter(it.methods()));
        for reply in methods.map(|it| it.output()) {
            let shape = Shape::of(&reply).unwrap();
            for _ in 0..50 {
                let message = arbitrary(reply.clone(), &mut rng);
                let json = shape.to_json(&message.encode_to_vec()).unwrap();
                assert_eq!(
                    String::from_utf8(json).unwrap(),
                    serde_json::to_string(&message).unwrap()
                );
            }
        }
    }

    #[test]
    fn an_unknown_field_is_passed_over_and_what_is_unusual_is_left_to_prost_reflect() {
        let pool = DescriptorPool::decode(noughts_proto::PUBLIC_DESCRIPTORS).unwrap();
        let shape = Shape::of(&pool.get_message_by_name("noughts.v1.Opponent").unwrap()).unwrap();
        assert_eq!(shape.to_json(b"\x78\x01\x0a\x01a").unwrap(), br#"{"id":"a"}"#);
        for unusual in [&b"\x0a\x01a\x0a\x01b"[..], b"\x18\xff\x07", b"\x12\x05cut", b"\x08\x00"] {
            assert_eq!(shape.to_json(unusual), None);
        }
    }
}
