"""Text, tables and JSON as people really save them. Knows nothing of posts or evidence.

Readers take a path, or "-" for stdin, and stream it in flat memory. Each yields a `Fault` for a part that is
broken and goes on, and raises SetupError for a file that cannot be read at all.
"""

from .dates import AmbiguousDateError, day_comes_first, parse_date
from .decoding import decode, safe_text
from .json_text import as_id, parse_json
from .json_values import JsonValue, read_json
from .lines import Fault, Line, read_lines
from .markup import html_to_text, unescape
from .source import check_readable
from .tables import Row, column_name

__all__ = [
    "AmbiguousDateError",
    "Fault",
    "JsonValue",
    "Line",
    "Row",
    "as_id",
    "check_readable",
    "column_name",
    "day_comes_first",
    "decode",
    "html_to_text",
    "parse_date",
    "parse_json",
    "read_json",
    "read_lines",
    "safe_text",
    "unescape",
]
