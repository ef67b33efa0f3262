"""`gridsight serve`."""

import click

from gridsight.engine.errors import GridsightError


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="H",
    help="0.0.0.0 lets a phone on the same network in, with a link that holds a key.",
)
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True, metavar="P")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--new-key", is_flag=True, help="Replace the key, so that earlier links stop working."
)
def serve(host: str, port: int, no_browser: bool, new_key: bool) -> None:
    """Start the page."""
    from gridsight.page import server

    try:
        server.serve(host, port, not no_browser, new_key)
    except GridsightError as error:
        raise click.ClickException(str(error)) from None
