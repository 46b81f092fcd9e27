import json


def test_watch_gives_narratives_and_the_command_lists_them(run):
    assert "no narratives yet" in run("narratives").stderr
    claim = "The [red]bridge[/red] cost $40 million to build in 2019."
    texts = [claim, f"BREAKING: {claim}", claim.lower(), claim.replace("40", "50")]
    posts = "".join(
        json.dumps({"id": n, "text": text, "author": "ab"[n % 2]}) + "\n" for n, text in enumerate(texts)
    )
    ids = [line["narrative_id"] for line in run.json("watch", "-", stdin=posts)]

    top = run.json("narratives")
    assert [(row["id"], row["count"], row["authors"]) for row in top] == [(ids[0], 3, 2), (ids[3], 1, 1)]
    assert run.json("narratives", "--rising") == run.json("narratives", "--limit", 1) == top[:1]
    assert (
        run.json("narratives", "--verdict", "refuted")
        == run.json("narratives", "--since", "2999-01-01")
        == []
    )
    shown = run("narratives").stdout
    assert shown.index("Rising") < shown.index("Top")
    assert shown.count(claim) == shown.count("3 posts by 2 authors") == 2
