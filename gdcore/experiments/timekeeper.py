"""The child process that times trials. Its argument lists them; it prints a line for each."""

import json
import os
import sys
from dataclasses import astuple
from threading import Thread

from gdcore.experiments.solvers import Trial


def _end_with_parent() -> None:
    os.read(0, 1)  # nothing is ever sent, so this returns only when the parent has gone
    os._exit(1)


if __name__ == "__main__":
    # Loads every library first: on Windows, loading one waits for a pending read of stdin.
    Trial("exact", 10, 2).measure()
    Thread(target=_end_with_parent, daemon=True).start()
    for fields in json.loads(sys.argv[1]):
        print(json.dumps(astuple(Trial(*fields).measure())), flush=True)
