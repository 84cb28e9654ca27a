"""A script that makes an NSS database in a folder, and has it trust the authority whose certificate is on stdin.

Few systems have NSS's `certutil`. It is a process of its own because NSS keeps its state for a whole process.
"""

import ctypes
import sys

if __name__ == "__main__":
    nss, mime = ctypes.CDLL("libnss3.so"), ctypes.CDLL("libsmime3.so")
    nss.PK11_GetInternalKeySlot.restype = mime.CERT_DecodeCertFromPackage.restype = ctypes.c_void_p
    nss.NSS_InitReadWrite(f"sql:{sys.argv[1]}".encode())
    slot = ctypes.c_void_p(nss.PK11_GetInternalKeySlot())
    nss.PK11_InitPin(slot, None, b"")
    pem = sys.stdin.buffer.read()
    certificate = ctypes.c_void_p(mime.CERT_DecodeCertFromPackage(pem, len(pem)))
    nss.PK11_ImportCert(slot, certificate, ctypes.c_ulong(0), b"root", 0)
    trust = (ctypes.c_uint * 3)()
    nss.CERT_DecodeTrustString(trust, b"C,,")
    sys.exit(nss.CERT_ChangeCertTrust(None, certificate, trust))
