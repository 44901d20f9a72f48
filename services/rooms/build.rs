//! Compiles the stored format.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(["noughts/stored/v1/room.proto"], ["proto"])?;
    Ok(prost_build::compile_fds(descriptors)?)
}
