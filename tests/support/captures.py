"""Small HAR and WARC files, built by hand."""

import base64
import json

PAGE = "<!doctype html><h1>Café Kettle</h1><p>19.99</p>"
URL = "https://shop.test/kettle"


def entry(body=PAGE, url=URL, kind="text/html", status=200, sent=None, headers=(), **content):
    if isinstance(body, bytes):
        content |= {"text": base64.b64encode(body).decode(), "encoding": "base64"}
    elif body is not None:
        content["text"] = body
    request = {"method": "POST" if sent else "GET", "url": url} | ({"postData": {"text": sent}} if sent else {})
    pairs = [{"name": name, "value": value} for name, value in dict(headers).items()]
    return {
        "request": request,
        "response": {"status": status, "headers": pairs, "content": {"mimeType": kind, **content}},
    }


def har(*entries):
    return json.dumps({"log": {"version": "1.2", "creator": {"name": "test"}, "entries": entries}}).encode()


def record(kind, block, url=URL, **fields):
    named = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{named}Content-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def response(body=None, headers="Content-Type: text/html", status=200, **fields):
    body = PAGE.encode() if body is None else body
    return record("response", f"HTTP/1.1 {status} X\r\n{headers}\r\n\r\n".encode() + body, **fields)


def request(body, **fields):
    return record("request", b"POST /kettle HTTP/1.1\r\nHost: shop.test\r\n\r\n" + body, **fields)
