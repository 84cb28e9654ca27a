"""How a CLI reaches its model: one endpoint and one credential."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.text import MEBIBYTE, read_text


@dataclass(frozen=True, repr=False)
class Credential:
    name: str
    """What the manifest calls it."""
    vendor_url: str
    """Where the vendor takes it."""
    secrets: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """By their paths in HOME."""
    subscription: bool = False
    from_file: bool = False


@dataclass(frozen=True)
class Access:
    credential: Credential
    url: str

    @property
    def at_vendor(self) -> bool:
        return self.url == self.credential.vendor_url


def from_variable(name: str, vendor_url: str, *, given_as: str = "", subscription: bool = False) -> Credential | None:
    secret = os.environ.get(name, "").strip()
    if not secret:
        return None
    return Credential(name, vendor_url, (secret,), {given_as or name: secret}, subscription=subscription)


def read_login(folder_variable: str, usual_folder: str, name: str) -> Json:
    """The file in which the user's own CLI keeps its login, or None."""
    path = Path(os.environ.get(folder_variable) or Path.home() / usual_folder) / name
    if not os.path.exists(path):  # noqa: PTH110 - a home that cannot be entered has no login
        return None
    try:
        return msgspec.json.decode(read_text(path, "login file", MEBIBYTE), type=dict)
    except (msgspec.DecodeError, RecursionError):
        raise FetchproofError(f"the login file {path} is damaged; log in again") from None


def check_not_expired(expires: Json, remedy: str) -> None:
    """A trial never renews a login: a refresh token works once, and its successor would vanish with the HOME."""
    if isinstance(expires, int | float) and expires <= time.time():
        raise FetchproofError(f"the login has expired; {remedy}")
