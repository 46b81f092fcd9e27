"""Posts from files and pipes: one module a format, recognised by content."""

from .fields import parse_columns
from .json_posts import decode_posts, posts_from_json, with_owner
from .reading import Defaults, completed, read_posts

__all__ = [
    "Defaults",
    "completed",
    "decode_posts",
    "parse_columns",
    "posts_from_json",
    "read_posts",
    "with_owner",
]
