"""The address to which a phone posts its screenshots."""

import segno
import streamlit as st

from gridsight.engine.grid import Json
from gridsight.page.access import required_key
from gridsight.page.addresses import for_a_phone, url


def phone_view() -> Json | None:
    """None if no phone can reach this server."""
    host = for_a_phone(st.get_option("server.address") or "")
    if not host:
        return None
    address = url(host, st.get_option("server.port"), required_key(), "/hint")
    page = url(host, st.get_option("server.port"), required_key())
    return {"address": address, "code": segno.make_qr(page).svg_data_uri(light="white")}
