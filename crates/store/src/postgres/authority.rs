//! TLS that trusts only the authority in `sslrootcert`, as libpq does.

use std::{io, sync::Arc};

use noughts_base::crypto_provider;
use rustls::{
    ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};

use super::url::TlsFiles;

#[derive(Debug)]
struct Verifier {
    authorities: RootCertStore,
    /// True only for `verify-full`.
    verifies_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

pub(super) async fn client_config(
    files: &TlsFiles,
    verifies_name: bool,
) -> io::Result<ClientConfig> {
    let (provider, mut authorities) = (crypto_provider(), RootCertStore::empty());
    authorities.add_parsable_certificates(certificates(&files.authority).await?);
    if authorities.is_empty() {
        return Err(invalid("sslrootcert has no certificate in PEM form"));
    }
    let algorithms = provider.signature_verification_algorithms;
    let verifier = Verifier { authorities, verifies_name, algorithms };
    let builder = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(invalid)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    match (&files.client_certificate, &files.client_key) {
        (None, None) => Ok(builder.with_no_client_auth()),
        (Some(chain), Some(key)) => {
            let key = PrivateKeyDer::from_pem_slice(&read(key).await?).map_err(invalid)?;
            builder.with_client_auth_cert(certificates(chain).await?, key).map_err(invalid)
        }
        _ => Err(invalid("sslcert and sslkey go together")),
    }
}

async fn certificates(source: &str) -> io::Result<Vec<CertificateDer<'static>>> {
    CertificateDer::pem_slice_iter(&read(source).await?).collect::<Result<_, _>>().map_err(invalid)
}

async fn read(source: &str) -> io::Result<Vec<u8>> {
    // PEM may have text before it, and the error below must never quote a key.
    if source.contains("-----BEGIN") {
        return Ok(source.into());
    }
    tokio::fs::read(source).await.map_err(|error| invalid(format!("cannot read {source}: {error}")))
}

/// An error of the kind that rustls returns too, which is not retried at startup.
pub(super) fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        let (roots, algorithms) = (&self.authorities, self.algorithms.all);
        verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, algorithms)?;
        if self.verifies_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
