"""What is deleted or has expired leaves every back end, and stays out."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from claimstream.schemas import Retraction, Review, UnavailableError
from claimstream.schemas.base import now
from claimstream.schemas.posts import account_key
from claimstream.store.search import Search
from tests.support.search_fixtures import EmbeddedBackEnd
from tests.support.search_samples import NOON, letter, receipt, retraction, verdict

DAY = timedelta(days=1)
ANN = account_key("post", "ann")


def ids(records):
    return sorted(record.id for record in records)


def account_gone(key=ANN, until=None):
    return Retraction(post_key=key, post_version=1, deleted=True, whole_account=True, until=until)


def test_a_deleted_account_takes_its_posts_whenever_they_arrive(back_end):
    store, forgotten = back_end.store(), []
    others = [verdict("bob", "r", author_id="bob"), verdict("namesake", "s", author_id="ann", source="x")]
    store.put_verdicts([verdict("a", "p", author_id="ann"), verdict("b", "q", author_id="ann"), *others])
    of_ann = letter(b"1").model_copy(update={"account_key": ANN})
    store.put_dead_letters([of_ann, letter(b"2")])
    store.put_verdicts([account_gone()], forgotten.extend)
    assert (
        store.put_verdicts([verdict("late", "t", author_id="ann", posted_at=now())], forgotten.extend) == []
    )
    assert ids(forgotten) == ["a", "b", "late"]
    assert ids(store.verdicts()) == ids(others)
    assert store.deleted([f"post:{post}" for post in "pqrst"]) == {"post:p", "post:q", "post:t"}
    assert list(store.dead_letters()) == [letter(b"2")]
    store.put_dead_letters([of_ann])
    assert list(store.dead_letters()) == [letter(b"2")]


def test_an_account_that_comes_back_can_post_again(back_end):
    store = back_end.store()
    old, new = (
        verdict(id_, id_, author_id="ann", posted_at=at) for id_, at in (("a", NOON), ("b", NOON + DAY))
    )
    store.put_verdicts([old, new])
    assert store.put_verdicts([account_gone(until=NOON), old, new]) == [new]
    assert list(store.verdicts()) == [new]


def test_an_account_deleted_while_its_posts_are_written_leaves_none(back_end):
    writer, deleter = back_end.store(), back_end.store()
    with ThreadPoolExecutor(2) as pool:
        for n in range(6):
            posts = [verdict(f"{n}-{post}", f"{n}-{post}", author_id=str(n)) for post in range(3)]
            gone = [account_gone(account_key("post", str(n)))]
            list(
                pool.map(lambda store, records: store.put_verdicts(records), (writer, deleter), (posts, gone))
            )
    assert writer.count_verdicts() == 0


def test_forgetting_is_tried_again_until_it_works(back_end):
    store, forgotten = back_end.store(), []
    store.put_verdicts([verdict("a", author_id="ann", narrative_id="n")])

    def fail(verdicts):
        assert store.deleted(["post:p"])
        raise UnavailableError

    with pytest.raises(UnavailableError):
        store.put_verdicts([account_gone()], fail)
    store.put_verdicts([account_gone()], forgotten.extend)
    assert ([each.narrative_id for each in forgotten], store.count_verdicts()) == (["n"], 0)


def test_each_kind_of_record_expires_by_itself(back_end):
    store, forgotten = back_end.store(), []
    review = Review(verdict="refuted", reviewer="desk", reviewed_at=NOON)
    store.put_verdicts([verdict("old"), verdict("revised"), verdict("ruled", review=review)])
    store.put_verdicts([verdict("revised", label="supported", second=9), retraction("gone", deleted=True)])
    store.put_dead_letters([letter(b"old"), letter(b"new", second=9)])
    cut = NOON + timedelta(seconds=9)
    assert store.expire_verdicts(cut, forget=forgotten.extend) == 1
    assert (ids(forgotten), ids(store.verdicts())) == (["old"], ["revised", "ruled"])
    store.expire_verdicts(cut, reviewed=True)
    assert store.counts(Search(), ["verdict"]) == {"verdict": {"supported": 1}}
    store.expire_dead_letters(cut)
    assert [each.original for each in store.dead_letters()] == [b"new"]
    store.expire_tombstones(now() - DAY)
    assert store.deleted(["post:gone"])
    store.expire_tombstones(now() + DAY)
    assert not store.deleted(["post:gone"])


def test_a_deleted_post_leaves_no_trace_of_its_text_or_author(back_end):
    store = back_end.store()
    post = "at://did:plc:zebulon/app.bsky.feed.post/3k"
    fields = {"text": "Quokka " * 2_000, "author": "zebulon", "author_id": "did:plc:zebulon", "url": post}
    store.put_verdicts([verdict(str(n), str(n)) for n in range(50)])
    for second, label in enumerate(("unverified", "refuted")):
        store.put_verdicts([verdict("a", post, label, second, explanation="Quokka", **fields)])
    store.put_receipts([receipt("a", post)])
    store.put_dead_letters([letter(b"1", post).model_copy(update={"cause": "quokka"})])

    def traces():
        if isinstance(back_end, EmbeddedBackEnd):  # the bytes of the files, while the store is still open
            held = b"".join(path.read_bytes() for path in back_end.folder.iterdir()).decode("latin-1")
        else:
            back_end.connection.request("POST", f"/{back_end.prefix}-*/_refresh")
            held = json.dumps(back_end.connection.request("GET", f"/{back_end.prefix}-*/_search?size=99"))
        return [word for word in ("quokka", "zebulon") if word in held.lower()]

    assert len(traces()) == 2
    store.put_verdicts([retraction(post, deleted=True)])
    assert traces() == []
    store.scrub()
    assert (store.search(Search("quokka")), store.count_verdicts(Search("claim"))) == ([], 50)
    assert store.receipts(post) == [receipt("a", post)]
    assert (len(store.receipts("3k")), store.receipts(post.replace("zebulon", "other"))) == (1, [])
