use std::{collections::HashMap, sync::Arc};

use noughts_locales::Locales;
use noughts_service::Handler;
use prost_reflect::{DescriptorError, DescriptorPool, DynamicMessage, MethodDescriptor};

use crate::shape::Shape;

/// The methods that can be called, and the types of their messages and error details.
pub struct Schema {
    pub(crate) pool: DescriptorPool,
    /// By path, such as `/noughts.v1.RoomService/MakeMove`.
    pub(crate) methods: HashMap<String, Arc<Method>>,
}

pub(crate) struct Method {
    pub descriptor: MethodDescriptor,
    pub reply: Option<Shape>,
}

impl Schema {
    /// Reads encoded `FileDescriptorSet`s. Fails if one is malformed or lacks an import.
    pub fn new(descriptor_sets: &[&[u8]]) -> Result<Self, DescriptorError> {
        let mut pool = DescriptorPool::global();
        for &set in descriptor_sets {
            pool.decode_file_descriptor_set(set)?;
        }
        let methods = pool.services().flat_map(|service| Vec::from_iter(service.methods()));
        let by_path = |descriptor: MethodDescriptor| {
            let path =
                format!("/{}/{}", descriptor.parent_service().full_name(), descriptor.name());
            (path, Arc::new(Method { reply: Shape::of(&descriptor.output()), descriptor }))
        };
        Ok(Self { methods: methods.map(by_path).collect(), pool })
    }

    /// An encoded message of a type such as `noughts.v1.Room`, in canonical JSON.
    pub fn to_json(&self, type_name: &str, message: &[u8]) -> Option<serde_json::Value> {
        let message = DynamicMessage::decode(self.pool.get_message_by_name(type_name)?, message);
        serde_json::to_value(message.ok()?).ok()
    }
}

/// What every translated call needs: the gRPC handler to call, and its schema.
pub(crate) struct Translator {
    pub grpc: Handler,
    pub schema: Arc<Schema>,
    /// For the errors of a request that never becomes gRPC.
    pub locales: &'static Locales,
}
