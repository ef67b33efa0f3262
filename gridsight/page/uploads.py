"""Taking files from Streamlit's uploader."""

from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def claim(file: UploadedFile) -> tuple[str, bytes]:
    """The file's name and bytes. Streamlit would keep its own copy until the visitor leaves."""
    context = get_script_run_ctx()
    if context and hasattr(context.uploaded_file_mgr, "remove_file"):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return file.name, file.getvalue()
