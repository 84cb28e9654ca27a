"""The few environment variables that a subject starts with."""

import os
from collections.abc import Mapping

from fetchproof.proxies import CA_FILES, CA_FOLDER, PROXY_VARIABLES, no_proxy

_KEPT = ("PATH", "LANG", "TMPDIR", "USER", "LOGNAME", CA_FOLDER, *CA_FILES, *PROXY_VARIABLES)
_DEFAULTS = {"PATH": os.defpath, "LANG": "C.UTF-8", "TERM": "dumb"}


def unisolated_variables(user: Mapping[str, str]) -> dict[str, str]:
    """The user's PATH, proxy and certificates. The site is on loopback, which no proxy could reach."""
    variables = _DEFAULTS | {name: value for name in _KEPT if (value := user.get(name))}
    exempt = no_proxy(user)
    if exempt != "*":
        exempt = f"{exempt},127.0.0.1,localhost".lstrip(",")
    return variables | {"no_proxy": exempt, "NO_PROXY": exempt}


def isolated_variables(path: str, proxy: str, site_host: str) -> dict[str, str]:
    """Nothing of the user's. `localhost` is exempt for the subject's own servers, such as a browser's driver."""
    return {
        **_DEFAULTS,
        "PATH": path,
        "USER": "user",
        "LOGNAME": "user",
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), proxy),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), f"{site_host},localhost"),
    }
