//! Describes the unary JSON methods as an OpenAPI document, from the protos and their comments.

use noughts_proto::METHODS;
use prost_reflect::{FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};
use serde_json::{Map, Value, json};

use crate::Schema;

/// The document's named schemas, such as `Room`.
type Components = Map<String, Value>;

impl Schema {
    /// In OpenAPI 3.0, which more generators read than 3.1.
    pub fn openapi(&self, server_url: &str) -> Value {
        let mut components = Components::from_iter([("Error".into(), error_schema())]);
        let mut paths = Map::new();
        for method in METHODS.iter().filter(|method| !method.streams) {
            let descriptor = &self.methods[method.path].descriptor;
            let mut body = |message| {
                let schema = schema_of(Kind::Message(message), &mut components);
                json!({ "application/json": { "schema": schema } })
            };
            let error = json!({ "application/json": { "schema": reference("Error") } });
            let operation = json!({
                "operationId": descriptor.name(),
                "tags": [descriptor.parent_service().name()],
                "description": comment(&descriptor.parent_file(), descriptor.path()),
                "security": if method.open { json!([{ "token": [] }, {}]) } else { json!([{ "token": [] }]) },
                "requestBody": { "required": true, "content": body(descriptor.input()) },
                "responses": {
                    "200": { "description": "The reply.", "content": body(descriptor.output()) },
                    "default": { "description": "A refusal or a failure.", "content": error },
                },
            });
            paths.insert(method.path.into(), json!({ "post": operation }));
        }
        json!({
            "openapi": "3.0.3",
            "info": {
                "title": "Noughts",
                "version": env!("CARGO_PKG_VERSION"),
                "description": "The methods that do not stream. A field that is zero, false or empty \
                    is left out of replies. To follow a room, call WaitRoom, or use the WebSocket at /ws.",
            },
            "servers": [{ "url": server_url }],
            "paths": paths,
            "components": {
                "schemas": components,
                "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            },
        })
    }
}

/// By the proto3 JSON mapping. Adds any type that it names to `components`.
fn schema_of(kind: Kind, components: &mut Components) -> Value {
    use Kind::*;
    match kind {
        Bool => json!({ "type": "boolean" }),
        Int32 | Sint32 | Sfixed32 => json!({ "type": "integer", "format": "int32" }),
        Uint32 | Fixed32 => json!({ "type": "integer", "format": "int64" }),
        Int64 | Sint64 | Sfixed64 | Uint64 | Fixed64 => {
            json!({ "type": "string", "pattern": "^-?[0-9]+$" })
        }
        Float | Double => json!({ "type": "number", "format": "double" }),
        String => json!({ "type": "string" }),
        Bytes => json!({ "type": "string", "format": "byte" }),
        Enum(values) => {
            let names = Vec::from_iter(values.values().map(|value| value.name().to_owned()));
            let description = comment(&values.parent_file(), values.path());
            let schema = json!({ "type": "string", "enum": names, "description": description });
            components.insert(values.name().into(), schema);
            reference(values.name())
        }
        Message(message) => match message.full_name() {
            "google.protobuf.Timestamp" => json!({ "type": "string", "format": "date-time" }),
            "google.protobuf.Duration" => json!({ "type": "string", "example": "1.5s" }),
            _ => {
                add_message(&message, components);
                reference(message.name())
            }
        },
    }
}

fn add_message(message: &MessageDescriptor, components: &mut Components) {
    if components.contains_key(message.name()) {
        return;
    }
    // First, in case the type contains itself.
    components.insert(message.name().into(), Value::Null);
    let property =
        |field: FieldDescriptor| (field.json_name().into(), field_schema(&field, components));
    let properties = Map::from_iter(message.fields().map(property));
    let description = comment(&message.parent_file(), message.path());
    components[message.name()] =
        json!({ "type": "object", "description": description, "properties": properties });
}

fn field_schema(field: &FieldDescriptor, components: &mut Components) -> Value {
    let mut schema = match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            let values = schema_of(entry.map_entry_value_field().kind(), components);
            json!({ "type": "object", "additionalProperties": values })
        }
        kind if field.is_list() => json!({ "type": "array", "items": schema_of(kind, components) }),
        kind => schema_of(kind, components),
    };
    // A reference may have nothing beside it.
    if schema.get("$ref").is_some() {
        schema = json!({ "allOf": [schema] });
    }
    schema["description"] = comment(&field.parent_file(), field.path()).into();
    schema
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

/// The comment above the declaration at `path`.
fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let source = file.file_descriptor_proto().source_code_info.iter();
    let location = source.flat_map(|it| &it.location).find(|location| location.path == path);
    let lines = location.map(|it| it.leading_comments()).unwrap_or_default().lines();
    Vec::from_iter(lines.map(str::trim)).join("\n")
}

/// As `error.rs` writes one.
fn error_schema() -> Value {
    let text = |description| json!({ "type": "string", "description": description });
    let readable = json!({
        "type": "object",
        "description": "The detail as JSON.",
        "properties": {
            "reason": text("In google.rpc.ErrorInfo: what to branch on, such as NOT_YOUR_TURN."),
            "retryDelay": text("In google.rpc.RetryInfo: how long to wait, such as 1.5s."),
        },
    });
    let detail = json!({
        "type": "object",
        "properties": {
            "type": text("Such as google.rpc.ErrorInfo."),
            "value": text("The detail as protobuf, in base64."),
            "debug": readable,
        },
    });
    json!({
        "type": "object",
        "required": ["code", "message"],
        "properties": {
            "code": text("The gRPC code, such as failed_precondition."),
            "message": text("A sentence fit to show a player."),
            "details": { "type": "array", "items": detail },
        },
    })
}
