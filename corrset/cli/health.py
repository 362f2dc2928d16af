"""The container's health check: `python -m corrset.cli.health PID`, on Linux.

It learns the address from the server's own command line, so that it follows --host and --port.
"""

import os
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from corrset.cli.main import build_parser

ANSWER_SECONDS = 10
LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def fault_of(process: str) -> str | None:
    """Why the `corrset serve` with this process id is not ready, or None if it is."""
    try:
        words = os.fsdecode(Path("/proc", process, "cmdline").read_bytes()).split("\0")[:-1]
        if "serve" not in words:
            return f"Process {process} is not corrset serve."
        server = build_parser(lambda _: None).parse_args(words[words.index("serve") :])
        host = LOOPBACK_OF.get(server.host, server.host)
        # Unlike urllib, http.client never goes through the proxy that HTTP_PROXY names.
        with closing(HTTPConnection(host, server.port, timeout=ANSWER_SECONDS)) as connection:
            connection.request("GET", "/healthz")
            status = connection.getresponse().status
    except (OSError, HTTPException) as error:
        return f"The server does not answer: {error}"
    return None if status == 200 else f"The server is not ready: status {status}"


if __name__ == "__main__":
    sys.exit(fault_of(sys.argv[1]))
