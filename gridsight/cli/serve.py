"""`gridsight serve`."""

import click

from gridsight.engine.errors import GridsightError


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="H",
    help="0.0.0.0 lets a phone on the same network in, and prints its address.",
)
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True, metavar="P")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(host: str, port: int, no_browser: bool) -> None:
    """Start the page."""
    from gridsight.page import server

    try:
        server.serve(host, port, not no_browser)
    except GridsightError as error:
        raise click.ClickException(str(error)) from None
