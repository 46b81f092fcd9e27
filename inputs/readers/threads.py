"""Gives a reply the words of the post that it answers."""

from collections import OrderedDict
from typing import NamedTuple

from ...schemas import Post
from ...schemas.posts import MAX_FIELD_CHARS

REMEMBERED_POSTS = 10_000


class _Remembered(NamedTuple):
    words: str | None
    account: str | None
    id_key: str


class Threads:
    """The latest posts of one input. Show it each post, in order."""

    def __init__(self) -> None:
        self._posts: OrderedDict[str, _Remembered] = OrderedDict()
        self._keys: dict[str, str] = {}  # where a post's id is not its key

    def with_parent(self, post: Post) -> Post:
        if post.source in ("text", "transcript"):
            return post
        if post.whole_account:
            for key in [key for key, held in self._posts.items() if held.account == post.account_key]:
                self._forget(key)
            return post
        answered = post.reply_to and self._posts.get(self._key_of(f"{post.source}:{post.reply_to}"))
        id_key = f"{post.source}:{post.id}"
        self._forget(post.key)
        if post.event == "delete":
            self._forget(self._key_of(id_key))
            return post
        self._posts[post.key] = _Remembered(
            (post.text or post.all_text)[:MAX_FIELD_CHARS] or None, post.account_key, id_key
        )
        if id_key != post.key:
            self._keys[id_key] = post.key
        if len(self._posts) > REMEMBERED_POSTS:
            self._forget(next(iter(self._posts)))
        return post.model_copy(update={"parent": answered.words}) if answered and not post.parent else post

    def _key_of(self, name: str) -> str:
        return name if name in self._posts else self._keys.get(name, name)

    def _forget(self, key: str) -> None:
        if (held := self._posts.pop(key, None)) and self._keys.get(held.id_key) == key:
            del self._keys[held.id_key]
