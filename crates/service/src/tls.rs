//! TLS, with rustls.

/// For libraries that leave the choice to the program, as reqwest does.
#[allow(deprecated, reason = "tonic, sqlx and NATS use ring too, and one such library is enough")]
pub fn choose_cryptography() {
    // If this fails, some is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}
