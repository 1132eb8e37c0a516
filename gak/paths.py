"""Where the app's pages and the bundled sets lie."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries app.py, pages/ and data/ inside the package; a checkout has them beside it.
SITE = _PACKAGE / "_site" if (_PACKAGE / "_site" / "app.py").exists() else _PACKAGE.parent
