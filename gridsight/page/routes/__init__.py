"""What the server answers besides Streamlit's own routes."""

from starlette.routing import Route

from gridsight.page import assets
from gridsight.page.routes import following, hint, practice
from gridsight.page.routes.http import posted

ROUTES = [
    *assets.ROUTES,
    posted("/hint", hint.answer),
    posted("/practice", practice.answer),
    posted("/visits/{visit}/frame", following.frame),
    posted("/visits/{visit}/recording", following.recording),
    Route("/visits/{visit}/review/{edition}/{name:path}", following.review_file),
]
