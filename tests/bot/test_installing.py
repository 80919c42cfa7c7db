"""Machines that differ from ours: an old SQLite, another encoding, other certificate authorities."""

import os
import sqlite3
import ssl
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from secrets import token_hex
from threading import Thread

import psycopg
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import store
from bot.app import certificates
from tests import postgres


def test_a_sqlite_that_is_too_old_is_named(simsar, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert "needs 3.34 or later" in simsar("doctor", simsar_model="none").out
    assert "needs 3.34 or later" in simsar("chat", "--sample").err


def test_no_query_needs_returning_which_the_oldest_sqlite_lacks():
    assert [each.name for each in Path(store.__file__).parent.rglob("*.py") if ".returning(" in each.read_text()] == []


@postgres.NEEDED
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_postgresql_that_cannot_hold_arabic_is_named(simsar, encoding):
    name = f"simsar_{token_hex(6)}"
    with psycopg.connect(postgres.SERVER, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'")
        settings = {"simsar_database_url": f"{postgres.SERVER.rpartition('/')[0]}/{name}", "simsar_model": "none"}
        told = [simsar("doctor", **settings).out, simsar("chat").err]
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    assert all(f"encoding is {encoding}, and Simsar needs UTF8" in each for each in told)


@pytest.fixture
def untrusted(tmp_path):
    """The port of a server on loopback that has signed its own certificate."""
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=x"), datetime.now(UTC)
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem = serialization.Encoding.PEM
    (file := tmp_path / "server.pem").write_bytes(
        unsigned.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(file)
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server.server_port
        server.shutdown()


def test_doctor_names_an_untrusted_certificate_of_slack_the_model_and_mail(simsar, untrusted):
    out = simsar(
        "doctor",
        slack_api_url=f"https://127.0.0.1:{untrusted}/api/",
        slack_bot_token="xoxb-1",
        slack_app_token="xapp-1",
        openai_base_url=f"https://127.0.0.1:{untrusted}/v1",
        simsar_model_timeout=1,
        simsar_smtp_url=f"smtps://127.0.0.1:{untrusted}",
        simsar_mail_from="desk@example.com",
    ).out
    for part in ("Slack", "Model", "Mail"):
        assert f"FAIL  {part}: The server's certificate is not trusted (self" in out


def test_a_python_with_no_authorities_gets_mozillas_and_a_choice_is_left_alone(monkeypatch):
    monkeypatch.setattr(os, "environ", {"SSL_CERT_DIR": "chosen"})
    none = ssl.get_default_verify_paths()._replace(cafile=None, capath=None)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: none)
    certificates.ensure_authorities()
    assert os.environ.pop("SSL_CERT_DIR") and not os.environ
    certificates.ensure_authorities()
    assert len(ssl.create_default_context(cafile=os.environ["SSL_CERT_FILE"]).get_ca_certs()) > 50
