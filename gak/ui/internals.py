"""All that we ask of Streamlit and Starlette beyond their documented interfaces.

requirements.txt bounds their versions, and tests/browser/test_server.py tests each of these.
"""

import math
from typing import Any
from weakref import WeakSet

from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.scriptrunner import get_script_run_ctx

_sessions: WeakSet[Any] = WeakSet()


def keep_uploads_off_the_disk() -> None:
    """Starlette would move one of over 1 MB to a temporary file."""
    MultiPartParser.spool_max_size = 0  # no limit


def tell_all_downloads_apart() -> None:
    """Streamlit would take two large files for one if three samples of them agree."""
    storage: Any = memory_media_file_storage
    storage._PARTIAL_HASH_THRESHOLD = math.inf


def ask_no_outside_service() -> None:
    """When another site's page tries to connect, Streamlit would look up our public address."""
    lookups: Any = net_util
    lookups.get_external_ip = lambda: None


def session_id() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_open(session_id: str) -> bool:
    """Whether the session's tab is connected.

    The public `on_release` tells of a lost connection, but nothing tells of its return.
    """
    return not runtime.exists() or runtime.get_instance().is_active_session(session_id)


def release_upload(file_id: str) -> None:
    """Streamlit would hold the file for as long as the session lasts."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def drop_expired_sessions() -> None:
    """Let go of all that long closed tabs held, which Streamlit does only when others come."""
    if not runtime.exists():
        return
    server = runtime.get_instance()
    unexpired = {info.session for info in server._session_mgr.list_sessions()}
    for session in set(_sessions) - unexpired:
        if not is_open(session.id):  # it may have returned just now
            session.shutdown()
            # In place, as ended threads may hold it. Its `clear` would keep the callbacks.
            session.session_state.__init__()
            session._fragment_storage.clear()
            _sessions.discard(session)
    _sessions.update(unexpired)
    server.media_file_mgr.remove_orphaned_files()
