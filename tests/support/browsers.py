"""Real browsers for the pages' tests: the system's own builds, driven by Playwright."""

import os

from tests.support.programs import need

BROWSERS = ["chromium", "firefox-esr"]

# The pages are files, so Firefox needs no name resolved. That also ends its updates, telemetry and remote settings.
_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def launch(playwright, name):
    """Playwright drives a stock Firefox through WebDriver BiDi."""
    if name == "chromium":
        return playwright.chromium.launch(executable_path=need(name))
    env = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=need(name), firefox_user_prefs=_OFFLINE, env=env
    )
