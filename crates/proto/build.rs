//! Compiles the protos with protox, so that building needs no `protoc`.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use prost_build::{Service, ServiceGenerator};
use protox::Compiler;

const PUBLIC: &str = "noughts/v1";
const INTERNAL: &str = "noughts/internal/v1";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A package has only what is under its crate, so `proto` is a link. On Windows, git may not make one.
fn root() -> &'static str {
    if Path::new("proto").is_dir() { "proto" } else { "../../proto" }
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={}", root());
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let public = compile(&[PUBLIC])?;
    fs::write(out.join("public.binpb"), public.encode_file_descriptor_set())?;
    fs::write(out.join("methods.rs"), method_table(&public)?)?;

    let all = compile(&[PUBLIC, INTERNAL])?;
    fs::write(out.join("room_id_field.rs"), room_id_field(&all)?)?;
    fs::write(out.join("method_name.rs"), method_name(&all)?)?;
    fs::write(out.join("all.binpb"), all.encode_file_descriptor_set())?;

    let generator = || tonic_prost_build::configure().build_transport(false);
    let clients = generator().build_server(false).codec_path("crate::codec::ClientCodec");
    let servers = generator().build_client(false).codec_path("crate::codec::ServerCodec");
    prost_build::Config::new()
        .service_generator(Box::new(Both([
            clients.service_generator(),
            servers.service_generator(),
        ])))
        .compile_fds(all.file_descriptor_set())?;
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

/// The source of `METHODS`.
fn method_table(public: &Compiler) -> Result<String> {
    let pool = public.descriptor_pool();
    let open = pool.get_extension_by_name("noughts.v1.open").ok_or("no `open` option")?;
    let commands = pool.get_message_by_name("noughts.v1.PlayRequest").ok_or("no PlayRequest")?;
    let mut table = String::new();
    for service in pool.services() {
        for method in service.methods() {
            writeln!(
                table,
                "Method {{ path: \"/{0}/{1}\", service: {0:?}, open: {2}, streams: {3}, command: {4:?} }},",
                service.full_name(),
                method.name(),
                method.options().get_extension(&open).as_bool() == Some(true),
                method.is_server_streaming(),
                commands
                    .fields()
                    .find(|it| it.kind().as_message() == Some(&method.input()))
                    .map(|it| it.number()),
            )?;
        }
    }
    Ok(format!("&[{table}]"))
}

/// The source of a function from a method's path to the number of its request's `room_id`.
fn room_id_field(all: &Compiler) -> Result<String> {
    let mut arms = String::new();
    for service in all.descriptor_pool().services() {
        for method in service.methods() {
            if let Some(field) = method.input().get_field_by_name("room_id") {
                let path = format!("/{}/{}", service.full_name(), method.name());
                writeln!(arms, "{path:?} => Some({}),", field.number())?;
            }
        }
    }
    Ok(format!(
        "fn room_id_field(path: &str) -> Option<u32> {{ match path {{ {arms} _ => None }} }}"
    ))
}

/// The source of an expression that turns `path` into its method's name.
fn method_name(all: &Compiler) -> Result<String> {
    let mut arms = String::new();
    for service in all.descriptor_pool().services() {
        for method in service.methods() {
            writeln!(
                arms,
                "\"/{0}/{1}\" => Some(\"{0}/{1}\"),",
                service.full_name(),
                method.name()
            )?;
        }
    }
    Ok(format!("match path {{ {arms} _ => None }}"))
}

/// Clients and servers are generated apart, because each has its own codec.
struct Both([Box<dyn ServiceGenerator>; 2]);

impl ServiceGenerator for Both {
    fn generate(&mut self, mut service: Service, out: &mut String) {
        let [clients, servers] = &mut self.0;
        clients.generate(service.clone(), out);
        // The gateway takes `Play` apart, so no service sees it.
        service.methods.retain(|method| !method.client_streaming);
        if service.name == "RoomService" {
            for method in &mut service.methods {
                method.output_type = format!("crate::Encoded<crate::v1::{}>", method.output_type);
            }
        }
        servers.generate(service, out);
    }
}
