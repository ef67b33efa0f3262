"""Files from the browser. web/intake.js hands them to a hidden uploader, and they arrive here."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gridsight.engine.errors import BadFile
from gridsight.files import TOO_LARGE, bounded

STAND_IN = "application/x-too-large"  # the type of an empty file that is sent for a large one
Named = tuple[str, bytes | BadFile]


def arrived(key: str, several: bool = False) -> list[Named]:
    """Each new file's name, with its bytes or why they are refused. A file is given only once."""
    with st.container(key="uploader"):
        if several:
            files = st.file_uploader("Screenshots", accept_multiple_files=True, key=key)
        else:
            files = [file] if (file := st.file_uploader("Screenshot", key=key)) else []
    files = [file for file in files if file]
    seen = st.session_state.get("seen_files", ())
    st.session_state["seen_files"] = [file.file_id for file in files]
    return [claim(file) for file in files if file.file_id not in seen]


def claim(file: UploadedFile) -> Named:
    """Streamlit would keep its own copy until the visitor leaves."""
    context = get_script_run_ctx()
    if context and hasattr(context.uploaded_file_mgr, "remove_file"):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    try:
        return file.name, BadFile(TOO_LARGE) if file.type == STAND_IN else bounded(file)
    except BadFile as error:
        return file.name, error
