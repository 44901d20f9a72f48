//! Reads an enum's name as people write it, such as `"o"` for `MARK_O`.
//!
//! A parser that passes over unknown fields passes over unknown names too. The request would then mean
//! something else: another game, or the other side's resignation.

use prost_reflect::{EnumDescriptor, Kind, MessageDescriptor};
use serde_json::Value;

/// No enum has it, so the service refuses it with that field's own reason.
const UNKNOWN: i32 = -1;

/// Puts a number in the place of each name.
pub(crate) fn number_all(json: &mut Value, message: &MessageDescriptor) {
    for (key, value) in json.as_object_mut().into_iter().flatten() {
        let field = message.get_field_by_json_name(key).or_else(|| message.get_field_by_name(key));
        if let Some(field) = field {
            number(value, &field.kind());
        }
    }
}

fn number(json: &mut Value, kind: &Kind) {
    match (&mut *json, kind) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| number(item, kind)),
        (Value::String(name), Kind::Enum(values)) => *json = named(name, values).into(),
        (_, Kind::Message(message)) => number_all(json, message),
        _ => {}
    }
}

fn named(name: &str, values: &EnumDescriptor) -> i32 {
    let (name, zero) = (name.trim().to_uppercase(), values.default_value());
    let prefix = zero.name().trim_end_matches("UNSPECIFIED");
    let value = values.get_value_by_name(&format!("{prefix}{}", name.trim_start_matches(prefix)));
    value.map_or(UNKNOWN, |value| value.number())
}
