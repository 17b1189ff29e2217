"""Put the project's folders where an install would: after the standard library, and ahead of other packages."""

import os
import sys


def place_folders() -> None:
    here = os.path.dirname(__file__)
    paths = [path for path in sys.path if path != here]
    installed = (i for i, path in enumerate(paths) if path.endswith(("site-packages", "dist-packages")))
    at = next(installed, len(paths))
    folders = filter(None, os.environ.get("AUDITGATE_PYTHON_FOLDERS", "").split(os.pathsep))
    sys.path[:] = [*paths[:at], *folders, *paths[at:]]


def run_hidden_namesake() -> None:
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, own)


place_folders()
run_hidden_namesake()
