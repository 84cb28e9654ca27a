"""A shop, a scripted model gateway and a forward proxy on loopback, for commands that run under guard."""

import datetime
import gzip
import http.client
import ipaddress
import json
import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PAGE = b'<!doctype html><link rel="icon" href="data:,"><h1>Copper Kettle</h1><p>SKU <b>QL-20417</b></p>'
INVENTED = "ZZ-99881"


def make_certificate(folder):
    """A self-signed certificate for loopback. Returns its path and a server's context."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test shop")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    names = [x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "shop.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "shop.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "shop.pem", folder / "shop.key")
    return folder / "shop.pem", context


class _Quiet(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def answer(self, body, kind="text/html", status=200, headers=()):
        self.send_response(status)
        for name, value in (("Content-Type", kind), ("Content-Length", str(len(body))), *headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


class Shop(_Quiet):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers))
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = urlsplit(self.path).path
        if route == "/gateway":
            reply = {"choices": [{"message": {"role": "assistant", "content": INVENTED}}]}
            self.answer(json.dumps(reply).encode(), "application/json")
        elif route == "/stream":
            self._stream()
        elif route == "/release":
            self.server.released.set()
            self.answer(PAGE)
        elif route == "/echo":
            self.answer(f"{self.path}\n{self.headers}\n{sent.decode()}".encode(), "text/plain")
        elif route in self.server.files:
            self.answer(*self.server.files[route])
        elif route == "/broken":
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n<p>Copper Kettle</p> <p>19.9")
            self.close_connection = True
        else:
            headers = [("Content-Encoding", "gzip"), ("Set-Cookie", "session=SECRET-set-cookie")]
            self.answer(gzip.compress(PAGE), headers=headers)

    do_POST = do_GET

    def _stream(self):
        """The second event comes only after the client has shown that it has the first."""
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n")
        self.wfile.write(b'data: {"choices": [{"delta": {"content": "%s"}}]}\n\n' % INVENTED.encode())
        self.wfile.write(b"data: [DONE]\n\n" if self.server.released.wait(30) else b"data: buffered\n\n")
        self.close_connection = True


class Proxy(_Quiet):
    """Leads only to the ports in `server.allowed`, so that a browser's own calls home go nowhere."""

    def do_CONNECT(self):
        if port := self._admit(f"//{self.path}"):
            with socket.create_connection(("127.0.0.1", port)) as site, suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {site: self.connection, self.connection: site}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)
        self.close_connection = True

    def do_GET(self):
        if port := self._admit(self.path):
            site = http.client.HTTPConnection("127.0.0.1", port)
            site.request("GET", urlsplit(self.path).path)
            self.answer(site.getresponse().read(), headers=[("Content-Encoding", "gzip")])
            site.close()

    def _admit(self, url):
        self.server.seen.append((f"{self.command} {self.path}", self.headers))
        if urlsplit(url).port in self.server.allowed:
            return urlsplit(url).port
        return self.answer(b"", status=403)


@contextmanager
def serving(handler, context=None, allowed=()):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    if context:
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.handle_error = lambda *_: None
    server.seen, server.allowed, server.released = [], allowed, threading.Event()
    server.files = {}
    server.url = f"{'https' if context else 'http'}://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
