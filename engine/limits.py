"""Every limit on input. docs/reference.md lists them for users."""

IMAGE_PIXELS = 64_000_000
IMAGE_SIDE = 16  # the least, in pixels
IMAGE_BYTES = 40 * 2**20
TEXT_BYTES = 2**20  # a position, a level file, or one line of the stream
LINE_LENGTH = 4_000  # characters in a line of typed text
LINES = 1_000  # of typed text
NESTING = 16  # levels of JSON
NUMBER = 1_000_000  # any count in a position
SECONDS = 3_600.0  # thinking time for one position
THREADS = 256
PAGE_BATCH = 200  # images in one batch on the page
COLOURS = 10
PIECE_SIDE = 5

# The smallest and the largest board, as (rows, columns).
BOARDS = {
    "blockblast": ((8, 8), (10, 10)),
    "samegame": ((1, 1), (32, 32)),
    "lines": ((5, 5), (20, 20)),
    "columns": ((6, 4), (30, 12)),
    "collapse": ((2, 2), (12, 12)),
}
