//! Compiles the protos with protox, so that building needs no `protoc`.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use heck::ToUpperCamelCase;
use prost_build::{Service, ServiceGenerator};
use protox::{
    Compiler,
    prost_reflect::{ExtensionDescriptor, MethodDescriptor},
};

const PUBLIC: &str = "noughts/v1";
const INTERNAL: &str = "noughts/internal/v1";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `proto` is a link, as a package holds only its own folder. On Windows, git may not make it.
fn root() -> &'static str {
    if Path::new("proto").is_dir() { "proto" } else { "../../proto" }
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={}", root());
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let (public, all) = (compile(&[PUBLIC])?, compile(&[PUBLIC, INTERNAL])?);
    fs::write(out.join("public.binpb"), public.encode_file_descriptor_set())?;
    fs::write(out.join("all.binpb"), all.encode_file_descriptor_set())?;
    fs::write(out.join("methods.rs"), method_table(&public)?)?;
    let method_name = |method: &MethodDescriptor| Some(format!("{:?}", name(method)));
    fs::write(out.join("method_name.rs"), match_on_path(&all, method_name))?;
    let room_id_field = |method: &MethodDescriptor| {
        method.input().get_field_by_name("room_id").map(|field| field.number().to_string())
    };
    fs::write(out.join("room_id_field.rs"), match_on_path(&all, room_id_field))?;

    let mut config = prost_build::Config::new();
    if env::var_os("CARGO_FEATURE_SERVER").is_none() {
        mark_non_exhaustive(&mut config, &public);
    }
    let generator = || tonic_prost_build::configure().build_transport(false);
    let clients = generator().build_server(false).codec_path("crate::codec::ClientCodec");
    let servers = generator().build_client(false).codec_path("crate::codec::ServerCodec");
    let generators = ClientsAndServers([clients.service_generator(), servers.service_generator()]);
    config.service_generator(Box::new(generators)).compile_fds(all.file_descriptor_set())?;
    Ok(())
}

fn compile(folders: &[&str]) -> Result<Compiler> {
    let mut files = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(Path::new(root()).join(folder))? {
            files.push(entry?.path());
        }
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "proto"));
    files.sort();
    let mut compiler = Compiler::new([root()])?;
    compiler.include_imports(true).include_source_info(true).open_files(files)?;
    Ok(compiler)
}

/// Requests stay open to literals: only the client crate builds them, and it does not export them.
fn mark_non_exhaustive(config: &mut prost_build::Config, public: &Compiler) {
    config.enum_attribute(".noughts.v1", "#[non_exhaustive]");
    for message in public.descriptor_pool().all_messages() {
        if !message.name().ends_with("Request") {
            config.message_attribute(format!(".{}", message.full_name()), "#[non_exhaustive]");
        }
    }
}

fn methods(compiled: &Compiler) -> Vec<MethodDescriptor> {
    let pool = compiled.descriptor_pool();
    pool.services().flat_map(|service| Vec::from_iter(service.methods())).collect()
}

/// Such as `noughts.v1.RoomService/MakeMove`.
fn name(method: &MethodDescriptor) -> String {
    format!("{}/{}", method.parent_service().full_name(), method.name())
}

/// The source of `METHODS`.
fn method_table(public: &Compiler) -> Result<String> {
    let pool = public.descriptor_pool();
    let open = pool.get_extension_by_name("noughts.v1.open").ok_or("no `open` option")?;
    let commands = pool.get_message_by_name("noughts.v1.PlayRequest").ok_or("no PlayRequest")?;
    let limit = pool.get_extension_by_name("noughts.v1.limit").ok_or("no `limit` option")?;
    let access = pool.get_extension_by_name("noughts.v1.access").ok_or("no `access` option")?;
    let feature = pool.get_extension_by_name("noughts.v1.feature").ok_or("no `feature` option")?;
    let row = |method: &MethodDescriptor| {
        if !method.options().has_extension(&open) {
            return Err(format!("{} needs an `option (open)`", name(method)).into());
        }
        let limit = variant(method, &limit, "LIMIT_").filter(|it| it != "Unspecified");
        let limit = limit.ok_or(format!("{} needs an `option (limit)`", name(method)))?;
        let access = variant(method, &access, "ACCESS_").ok_or("an unknown access")?;
        let command = commands.fields().find(|it| it.kind().as_message() == Some(&method.input()));
        Ok(format!(
            "Method {{ path: \"/{}\", service: {:?}, open: {}, access: v1::Access::{access}, feature: {:?}, limit: v1::Limit::{limit}, streams: {}, command: {:?} }},",
            name(method),
            method.parent_service().full_name(),
            method.options().get_extension(&open).as_bool() == Some(true),
            method.options().get_extension(&feature).as_str().filter(|it| !it.is_empty()),
            method.is_server_streaming(),
            command.map(|field| field.number()),
        ))
    };
    Ok(format!("&[{}]", methods(public).iter().map(row).collect::<Result<String>>()?))
}

/// The Rust name of the value that a method gives an option of an enum type.
fn variant(
    method: &MethodDescriptor,
    option: &ExtensionDescriptor,
    prefix: &str,
) -> Option<String> {
    let number = method.options().get_extension(option).as_enum_number()?;
    let value = option.kind().as_enum()?.get_value(number)?;
    Some(value.name().trim_start_matches(prefix).to_upper_camel_case())
}

/// The source of an expression that turns `path` into its method's `value`, if it has one.
fn match_on_path(all: &Compiler, value: impl Fn(&MethodDescriptor) -> Option<String>) -> String {
    let arm = |method| Some(format!("\"/{}\" => Some({}),", name(&method), value(&method)?));
    let arms = String::from_iter(methods(all).into_iter().filter_map(arm));
    format!("match path {{ {arms} _ => None }}")
}

/// Clients and servers are generated apart, because each has its own codec.
struct ClientsAndServers([Box<dyn ServiceGenerator>; 2]);

impl ServiceGenerator for ClientsAndServers {
    fn generate(&mut self, mut service: Service, out: &mut String) {
        let [clients, servers] = &mut self.0;
        clients.generate(service.clone(), out);
        // The gateway takes `Play` apart, so no service sees it.
        service.methods.retain(|method| !method.client_streaming);
        if service.name == "RoomService" {
            for method in &mut service.methods {
                method.output_type = format!("crate::Encoded<crate::v1::{}>", method.output_type);
            }
            out.push_str(&direct_calls(&service));
        }
        servers.generate(service, out);
    }
}

/// The source of `call_room_service`.
fn direct_calls(service: &Service) -> String {
    let arm = |method: &prost_build::Method| {
        let (path, handler) = (&method.proto_name, &method.name);
        let reply = if method.server_streaming { "many" } else { "one" };
        format!(
            "\"/noughts.v1.RoomService/{path}\" => service.{handler}(crate::raw::decode(request)?).await.map(crate::raw::{reply}),"
        )
    };
    format!(
        "/// Calls the method at `path` as its server would, but with no HTTP around the messages.
        #[cfg(feature = \"server\")]
        pub async fn call_room_service(
            service: &impl room_service_server::RoomService,
            path: &str,
            request: tonic::Request<prost::bytes::Bytes>,
        ) -> Result<crate::RawReply, tonic::Status> {{
            match path {{ {} _ => Err(tonic::Status::unimplemented(\"\")) }}
        }}",
        String::from_iter(service.methods.iter().map(arm))
    )
}
