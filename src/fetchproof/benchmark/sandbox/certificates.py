"""The authority that signs the sites' certificates. Its key stays in this process, and only sandboxes trust it."""

import os
import ssl
import subprocess
from functools import cache, lru_cache
from pathlib import Path

import trustme

from fetchproof.benchmark.sandbox.programs import own_script
from fetchproof.benchmark.sandbox.scratch import file_holding, new_folder

BUNDLE = "/run/certs/ca-bundle.pem"
"""Where a sandbox has every certificate that it trusts."""

_SYSTEM_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")
# The library's own names would tell the subject that this is a test.
_AUTHORITY = trustme.CA(organization_name="Northgate Trust Services", organization_unit_name="Root R1")


@lru_cache(maxsize=256)
def server_context(host: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issued = _AUTHORITY.issue_cert(host, common_name=host, organization_name=host, organization_unit_name="Web")
    with file_holding(issued.private_key_and_cert_chain_pem.bytes()) as descriptor:
        context.load_cert_chain(f"/proc/self/fd/{descriptor}")
    return context


@cache
def bundles(users_bundles: tuple[str, ...] | None) -> dict[str, Path]:
    """What a sandbox shows at each path: the authority's certificate, the system's and the user's.

    None is for a sandbox that reaches only its site. Each client takes some 50 ms to read all the others.
    """
    systems = {os.path.realpath(path) for path in _SYSTEM_BUNDLES if os.access(path, os.R_OK)}
    others = () if users_bundles is None else sorted({*systems, *users_bundles})
    known = [Path(path).read_bytes() for path in others if os.access(path, os.R_OK) and Path(path).is_file()]
    joined = new_folder() / "certificates"
    joined.write_bytes(b"\n".join([_AUTHORITY.cert_pem.bytes(), *known]))
    return dict.fromkeys((BUNDLE, *systems), joined)


@cache
def chromium_files() -> dict[str, bytes]:
    """By path in HOME. Chromium reads no bundle, but an NSS database. Where NSS is missing, so is Chromium."""
    folder = new_folder()
    subprocess.run([*own_script("nss_database.py"), folder], input=_AUTHORITY.cert_pem.bytes(), capture_output=True)
    return {f".pki/nssdb/{path.name}": path.read_bytes() for path in folder.glob("*.db")}
