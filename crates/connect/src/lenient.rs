//! Reads JSON as people and their libraries write it, but refuses an unknown field: if ignored, a
//! misspelt one would ask for another room or an unguarded move.

use noughts_locales::{Message, message};
use prost_reflect::{
    EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, prost_types::Duration,
};
use serde_json::{Map, Value};

/// No enum has this number, so the service refuses it with the field's own reason.
const UNKNOWN_ENUM_VALUE: i32 = -1;
/// How much of an unknown field's name is quoted, and compared with the known ones.
const MAX_FIELD_NAME_CHARS: usize = 64;

/// Rewrites a message in the canonical mapping, or names its unknown field. `path` leads to the
/// message, and is empty or ends with a dot.
pub(crate) fn normalize(
    json: &mut Value,
    message: &MessageDescriptor,
    path: &str,
) -> Result<(), Message> {
    // Lua and PHP have one kind of empty table, and write it as either.
    if json.as_array().is_some_and(Vec::is_empty) {
        *json = Map::new().into();
    }
    for (key, value) in json.as_object_mut().into_iter().flatten() {
        let field = message.get_field_by_json_name(key).or_else(|| message.get_field_by_name(key));
        let field = field.ok_or_else(|| unknown_field(key, message, path))?;
        match value {
            Value::Object(table) if field.is_list() && table.is_empty() => {
                *value = Value::Array(Vec::new())
            }
            Value::Array(items) if field.is_list() => {
                items.iter_mut().try_for_each(|item| normalize_value(item, &field, path))?;
            }
            Value::Object(_) if field.is_map() => {}
            _ => normalize_value(value, &field, path)?,
        }
    }
    Ok(())
}

fn normalize_value(json: &mut Value, field: &FieldDescriptor, path: &str) -> Result<(), Message> {
    match (&*json, field.kind()) {
        (Value::String(name), Kind::Enum(values)) => *json = enum_number(name, &values).into(),
        (Value::String(text), Kind::Message(message))
            if message.name() == "Duration" && text.parse::<Duration>().is_err() =>
        {
            return Err(message!(
                "error-duration-text",
                field = format!("{path}{}", field.json_name())
            ));
        }
        // Durations and times are text, and have no fields to name.
        (_, Kind::Message(message)) if message.package_name() != "google.protobuf" => {
            normalize(json, &message, &format!("{path}{}.", field.json_name()))?;
        }
        _ => {}
    }
    Ok(())
}

/// Takes a name in any case and without its prefix, such as `"o"` for `MARK_O`.
fn enum_number(name: &str, values: &EnumDescriptor) -> i32 {
    let (name, zero) = (name.trim().to_uppercase(), values.default_value());
    let prefix = zero.name().trim_end_matches("UNSPECIFIED");
    let value = values.get_value_by_name(&format!("{prefix}{}", name.trim_start_matches(prefix)));
    value.map_or(UNKNOWN_ENUM_VALUE, |value| value.number())
}

fn unknown_field(key: &str, message: &MessageDescriptor, path: &str) -> Message {
    let key = String::from_iter(key.chars().take(MAX_FIELD_NAME_CHARS));
    let similarity = |field: &FieldDescriptor| {
        strsim::jaro_winkler(&key.to_lowercase(), &field.json_name().to_lowercase())
    };
    let unknown = message!("error-unknown-field", field = format!("{path}{}", key.escape_debug()));
    unknown.then(match message.fields().max_by(|a, b| similarity(a).total_cmp(&similarity(b))) {
        Some(nearest) => {
            message!("error-nearest-field", nearest = format!("{path}{}", nearest.json_name()))
        }
        None => message!("error-no-fields"),
    })
}
