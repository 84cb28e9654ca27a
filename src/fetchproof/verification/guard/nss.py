"""Write an NSS database that trusts one CA, through the library that Chromium needs anyway: `certutil` is rare."""

import ctypes
import os
import ssl
from ctypes import POINTER, Structure, c_char_p, c_int, c_uint, c_ulong, c_void_p
from pathlib import Path

_VALID_CA, _TRUSTED_CA = 1 << 3, 1 << 4
_LIBRARY = "libnss3.so"


class _Item(Structure):
    _fields_ = (("type", c_int), ("data", c_char_p), ("length", c_uint))


class _Trust(Structure):
    _fields_ = (("ssl", c_uint), ("email", c_uint), ("object_signing", c_uint))


_SIGNATURES = {
    "NSS_InitReadWrite": (c_int, [c_char_p]),
    "PK11_GetInternalKeySlot": (c_void_p, []),
    "PK11_InitPin": (c_int, [c_void_p, c_char_p, c_char_p]),
    "CERT_GetDefaultCertDB": (c_void_p, []),
    "CERT_NewTempCertificate": (c_void_p, [c_void_p, POINTER(_Item), c_char_p, c_int, c_int]),
    "PK11_ImportCert": (c_int, [c_void_p, c_void_p, c_ulong, c_char_p, c_int]),
    "CERT_ChangeCertTrust": (c_int, [c_void_p, c_void_p, POINTER(_Trust)]),
    "CERT_DestroyCertificate": (None, [c_void_p]),
    "PK11_FreeSlot": (None, [c_void_p]),
}


def load_nss() -> ctypes.CDLL | None:
    """None where NSS is not installed, and so no Chromium for Linux either."""
    try:
        nss = ctypes.CDLL(_LIBRARY)
    except OSError:
        return None
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(nss, name)
        function.restype, function.argtypes = result, arguments
    return nss


def write_database(nss: ctypes.CDLL, folder: Path, pem: str) -> bool:
    """Whether it worked."""
    # Where this process uses NSS already, the calls below would change that database instead.
    if nss.NSS_IsInitialized() or nss.NSS_InitReadWrite(b"sql:" + os.fsencode(folder)):
        return False
    der = ssl.PEM_cert_to_DER_cert(pem)
    slot, database = nss.PK11_GetInternalKeySlot(), nss.CERT_GetDefaultCertDB()
    certificate = nss.CERT_NewTempCertificate(database, _Item(0, der, len(der)), None, False, True)
    failed = (
        not (slot and certificate)
        or nss.PK11_InitPin(slot, None, b"")
        or nss.PK11_ImportCert(slot, certificate, 0, b"recorder", False)
        or nss.CERT_ChangeCertTrust(database, certificate, _Trust(_VALID_CA | _TRUSTED_CA, 0, 0))
    )
    if certificate:
        nss.CERT_DestroyCertificate(certificate)
    if slot:
        nss.PK11_FreeSlot(slot)
    nss.NSS_Shutdown()
    return not failed
