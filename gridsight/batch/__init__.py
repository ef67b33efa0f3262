"""Many inputs → an overlay each, results.jsonl, results.csv and index.html."""

from gridsight.batch.folder import run
from gridsight.batch.inputs import Item, find_items, uploaded
from gridsight.batch.pool import results
from gridsight.batch.report import Row, reports, tally
from gridsight.batch.work import Result

__all__ = ["Item", "Result", "Row", "find_items", "reports", "results", "run", "tally", "uploaded"]
