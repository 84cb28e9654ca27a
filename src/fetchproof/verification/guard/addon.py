"""Runs inside mitmdump, and hands each exchange to the process that started it.

mitmdump may belong to another Python, so of fetchproof this file has only a copy of `proxies`. A message is a line of
JSON and then the request's and the response's bodies; the other side answers with one byte once it has stored them.
"""

import asyncio
import base64
import json
import os
import socket
import string
import urllib.parse
from typing import Any

from mitmproxy import connection, ctx, http, tls
from proxies import skips_proxy  # type: ignore[import-not-found]


class Relay:
    def __init__(self) -> None:
        self._settings = json.loads(os.environ["FETCHPROOF_RECORDER"])
        self._channel = socket.socket(fileno=self._settings["channel"]).makefile("rwb")
        self._open: dict[str, tuple[http.HTTPFlow, bytearray]] = {}

    def running(self) -> None:
        addresses = ctx.master.addons.get("proxyserver").listen_addrs()  # type: ignore[no-untyped-call]
        # Not at once: mitmdump's own addons come after this one, and one of them reads the CA's key again.
        asyncio.get_running_loop().call_soon(self._send, {"event": "ready", "port": addresses[0][1]})

    def request(self, flow: http.HTTPFlow) -> None:
        """Take the route that the command would have taken by itself."""
        if not self._settings["proxies"]:
            return
        request = flow.request
        proxy = self._settings["proxies"].get(request.scheme)
        if skips_proxy(request.host, request.port, self._settings["no_proxy"]):
            proxy = None
        via = (proxy["scheme"], (proxy["host"], proxy["port"])) if proxy else None
        if flow.server_conn.via != via:
            flow.server_conn = connection.Server(address=flow.server_conn.address, via=via)
        # A plain request that names its host in the first line is addressed to a proxy, not to the site.
        if request.scheme == "http" and request.authority:
            if proxy:
                _authorize(request, proxy)
            else:
                request.authority = ""

    def http_connect_upstream(self, flow: http.HTTPFlow) -> None:
        for proxy in self._settings["proxies"].values():
            if flow.server_conn.address == (proxy["host"], proxy["port"]):
                _authorize(flow.request, proxy)

    def responseheaders(self, flow: http.HTTPFlow) -> None:
        assert flow.response
        body, received = bytearray(), 0
        promised = flow.response.headers.get("content-length")
        self._open[flow.id] = flow, body

        def pass_on(piece: bytes) -> bytes:
            nonlocal received
            received += len(piece)
            if len(body) <= self._settings["limit"]:
                body.extend(piece)
            # Store it before the command has the last byte: what the command has seen then survives any crash.
            if str(received) == promised:
                self._hand_over(flow)
            return piece

        flow.response.stream = pass_on

    def response(self, flow: http.HTTPFlow) -> None:
        self._hand_over(flow)

    def error(self, flow: http.HTTPFlow) -> None:
        if flow.response:
            self._hand_over(flow, partial=True)
        else:
            self._send({"event": "failed", "url": _url(flow), "problem": flow.error.msg if flow.error else ""})

    def websocket_message(self, flow: http.HTTPFlow) -> None:
        assert flow.websocket
        del flow.websocket.messages[:-1]

    def tls_failed_client(self, data: tls.TlsData) -> None:
        host = data.conn.sni or (data.context.server.address or ("",))[0]
        self._send({"event": "distrusted", "url": host})

    def done(self) -> None:
        for flow, _ in list(self._open.values()):
            self._hand_over(flow, partial=True)

    def _hand_over(self, flow: http.HTTPFlow, partial: bool = False) -> None:
        if flow.id not in self._open or not flow.response:
            return
        _, body = self._open.pop(flow.id)
        sent = flow.request.raw_content or b""
        sent = sent if len(sent) <= self._settings["limit"] else b""
        head = {
            "event": "exchange",
            "url": _url(flow),
            "method": flow.request.method,
            "request_headers": _headers(flow.request),
            "status": flow.response.status_code,
            "response_headers": _headers(flow.response),
            "partial": partial,
            "sizes": [len(sent), len(body)],
        }
        self._send(head, sent, body)

    def _send(self, head: dict[str, Any], *bodies: bytes | bytearray) -> None:
        for part in (json.dumps(head).encode() + b"\n", *bodies):
            self._channel.write(part)
        self._channel.flush()
        self._channel.read(1)


def _url(flow: http.HTTPFlow) -> str:
    return _ascii(flow.request.url.encode("utf-8", "surrogateescape"))


def _headers(message: http.Message) -> list[tuple[str, str]]:
    return [(_ascii(name).lower(), _ascii(value)) for name, value in message.headers.fields]


def _ascii(raw: bytes) -> str:
    return urllib.parse.quote(raw, safe=string.punctuation + " ")


def _authorize(request: http.Request, proxy: dict[str, Any]) -> None:
    if proxy["login"]:
        request.headers["Proxy-Authorization"] = "Basic " + base64.b64encode(proxy["login"].encode()).decode()


addons = [Relay()]
