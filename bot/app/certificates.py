"""Which certificate authorities are trusted, and what to say when a server's is not among them."""

import os
import ssl
from pathlib import Path

import certifi

_ADVICE = "If a proxy or the server has its own authority, name that file in the environment's SSL_CERT_FILE."


def ensure_authorities() -> None:
    """Give Mozilla's authorities to a Python that has none, as python.org's for macOS has not.

    OpenSSL reads the variable, so it serves every library. aiohttp loads its authorities on import: call this first.
    """
    paths = ssl.get_default_verify_paths()
    is_chosen = paths.openssl_cafile_env in os.environ or paths.openssl_capath_env in os.environ
    has_its_own = paths.cafile or (paths.capath and any(Path(paths.capath).glob("*")))
    if not (is_chosen or has_its_own):
        os.environ[paths.openssl_cafile_env] = certifi.where()


def distrust_behind(error: BaseException | None) -> str | None:
    """A sentence for the operator, if an error comes of a certificate that is not trusted."""
    while error:
        if isinstance(error, ssl.SSLCertVerificationError) and (why := getattr(error, "verify_message", None)):
            return f"The server's certificate is not trusted ({why}). {_ADVICE}"
        error = error.__cause__ or error.__context__
    return None
