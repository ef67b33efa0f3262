"""The page, for `streamlit run app.py`. `gridsight serve` starts the same one."""

import streamlit as st

from gridsight.page.routes import ROUTES
from gridsight.page.server import MIDDLEWARE, lifespan
from gridsight.page.shell import show

app = st.App(show, lifespan=lifespan, routes=ROUTES, middleware=MIDDLEWARE)

if __name__ == "__main__":  # Streamlit's AppTest runs this file as a plain script
    show()
