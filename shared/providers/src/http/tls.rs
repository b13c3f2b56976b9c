//! The TLS set-up of every connection that a process makes.

use std::{
    sync::{Arc, LazyLock},
    thread,
};

use rustls::{
    ClientConfig, ConfigBuilder, DigitallySignedStruct, Error, RootCertStore, SignatureScheme, WantsVerifier,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{
        CryptoProvider,
        aws_lc_rs::{default_provider, kx_group},
    },
    pki_types::{CertificateDer, ServerName, UnixTime},
};
use rustls_platform_verifier::Verifier;

static CRYPTO: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    // By default P-384 goes before X25519, and would slow each handshake by milliseconds.
    let kx_groups = vec![kx_group::X25519MLKEM768, kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    Arc::new(CryptoProvider { kx_groups, ..default_provider() })
});

static SYSTEM_VERIFIER: LazyLock<Result<Verifier, Error>> = LazyLock::new(|| Verifier::new(CRYPTO.clone()));

/// Shared, so that a write's fresh connection resumes an earlier TLS session.
static WITH_SYSTEM_ROOTS: LazyLock<Result<ClientConfig, Error>> = LazyLock::new(|| {
    // Reading the roots is a fifth of a cold start, and nothing needs them until a server shows its certificate.
    thread::spawn(|| LazyLock::force(&SYSTEM_VERIFIER));
    Ok(builder()?.dangerous().with_custom_certificate_verifier(Arc::new(OnceRead)).with_no_client_auth())
});

pub fn tls_with_system_roots() -> Result<ClientConfig, Error> {
    WITH_SYSTEM_ROOTS.clone()
}

/// Waits for the root certificates, and fails on a machine that has none.
pub(super) fn check_system_roots() -> Result<(), Error> {
    system_verifier().map(drop)
}

/// For plain HTTP, which must work on a machine that has no root certificates.
pub(super) fn tls_with_no_roots() -> Result<ClientConfig, Error> {
    Ok(builder()?.with_root_certificates(RootCertStore::empty()).with_no_client_auth())
}

fn builder() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, Error> {
    ClientConfig::builder_with_provider(CRYPTO.clone()).with_safe_default_protocol_versions()
}

fn system_verifier() -> Result<&'static Verifier, Error> {
    SYSTEM_VERIFIER.as_ref().map_err(Error::clone)
}

/// Leaves every judgement to the system's verifier, once its roots are read.
#[derive(Debug)]
struct OnceRead;

impl ServerCertVerifier for OnceRead {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        system_verifier()?.verify_server_cert(certificate, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        system_verifier()?.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        system_verifier()?.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        CRYPTO.signature_verification_algorithms.supported_schemes()
    }
}
