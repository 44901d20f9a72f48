//! Has `jsonwebtoken` check signatures with ring, which TLS uses already. Its own providers would
//! each add a second cryptography library to the build.

use jsonwebtoken::{
    Algorithm, DecodingKey, DecodingKeyKind,
    crypto::{CryptoProvider, JwtVerifier, KeyUtils},
    errors::ErrorKind,
    signature::{Error, Verifier},
};
use ring::signature::{self as ring_algorithm, RsaPublicKeyComponents, UnparsedPublicKey};

static PROVIDER: CryptoProvider = CryptoProvider {
    signer_factory: |_, _| Err(ErrorKind::InvalidAlgorithm.into()),
    verifier_factory: |&algorithm, key| Ok(Box::new(RingVerifier(algorithm, key.clone()))),
    key_utils: KeyUtils::new_unimplemented(),
};

pub(super) fn install() {
    // This fails only if it has been done before.
    let _ = PROVIDER.install_default();
}

struct RingVerifier(Algorithm, DecodingKey);

impl JwtVerifier for RingVerifier {
    fn algorithm(&self) -> Algorithm {
        self.0
    }
}

impl Verifier<Vec<u8>> for RingVerifier {
    fn verify(&self, message: &[u8], signature: &Vec<u8>) -> Result<(), Error> {
        let verified = match self.1.kind() {
            DecodingKeyKind::RsaModulusExponent { n, e } => {
                let parameters = match self.0 {
                    Algorithm::RS256 => &ring_algorithm::RSA_PKCS1_2048_8192_SHA256,
                    Algorithm::RS384 => &ring_algorithm::RSA_PKCS1_2048_8192_SHA384,
                    Algorithm::RS512 => &ring_algorithm::RSA_PKCS1_2048_8192_SHA512,
                    Algorithm::PS256 => &ring_algorithm::RSA_PSS_2048_8192_SHA256,
                    Algorithm::PS384 => &ring_algorithm::RSA_PSS_2048_8192_SHA384,
                    Algorithm::PS512 => &ring_algorithm::RSA_PSS_2048_8192_SHA512,
                    _ => return Err(Error::new()),
                };
                // Some providers put a zero byte before the modulus, which ring would refuse.
                let n = n.strip_prefix(&[0]).unwrap_or(n);
                RsaPublicKeyComponents { n, e: &e[..] }.verify(parameters, message, signature)
            }
            DecodingKeyKind::SecretOrDer(key) => {
                let curve: &dyn ring_algorithm::VerificationAlgorithm = match self.0 {
                    Algorithm::ES256 => &ring_algorithm::ECDSA_P256_SHA256_FIXED,
                    Algorithm::ES384 => &ring_algorithm::ECDSA_P384_SHA384_FIXED,
                    Algorithm::EdDSA => &ring_algorithm::ED25519,
                    _ => return Err(Error::new()),
                };
                UnparsedPublicKey::new(curve, key).verify(message, signature)
            }
        };
        verified.map_err(|_| Error::new())
    }
}
