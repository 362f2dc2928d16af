"""Drives Debian's Firefox through Marionette, since Playwright needs a patched build."""

import json
import os
import subprocess
import time
from contextlib import contextmanager

from marionette_driver.geckoinstance import DesktopInstance, GeckoInstance
from marionette_driver.marionette import Marionette

from tests.browser.driver import WAIT_SECONDS


def eventually(look):
    deadline = time.monotonic() + WAIT_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return found


@contextmanager
def firefox(program, folder, closed_port):
    """A session that can reach only loopback. Downloads, and its last view, go to `folder`."""
    # Mozilla's own settings for tests turn off updates, telemetry and the other services.
    preferences = GeckoInstance.required_prefs | DesktopInstance.desktop_prefs
    preferences |= {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        # Whatever is left goes to a proxy that is not there. Loopback never goes to a proxy.
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": closed_port,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
    }
    (profile := folder / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    variables = os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    with subprocess.Popen(command, env=variables) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = int(eventually(lambda: announced.exists() and announced.read_text()))
            session = Marionette(port=port, socket_timeout=WAIT_SECONDS)
            session.start_session()
            session.set_window_rect(width=1280, height=800)
            try:
                yield session
            finally:
                (folder / "last.png").write_bytes(session.screenshot(format="binary"))
            session.delete_session()
        finally:
            process.terminate()
