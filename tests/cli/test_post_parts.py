"""What comes with a post is checked, marked, and withdrawn with it."""

from tests.support.importing import jsonl

PICTURED, QUOTED = "Rents rose by 40% in 2023.", "The unemployment rate rose to 14% in 2020."
POST = {"id": "88231907", "author": "ann", "alt_text": PICTURED, "quoted_text": QUOTED, "quoted_author": "bo"}


def test_each_part_is_judged_under_its_own_author_and_goes_with_its_post(run):
    edit = POST | {"event": "edit", "text": "lol"}
    verdicts = run.json("watch", "-", stdin=jsonl(edit))
    assert {(each["part"], each["author"], each["text"]) for each in verdicts} == {
        ("image", "ann", PICTURED),
        ("quote", "bo", QUOTED),
    }
    assert QUOTED in run("export").stdout
    run("watch", "-", stdin=jsonl({"id": POST["id"], "event": "delete"}))
    assert QUOTED not in run("export").stdout
