"""From posts to a receiver, through the real cascade."""

from claimstream.schemas import Evidence, Post
from claimstream.schemas.alerts import Terms
from claimstream.services.rulings import record_feedback
from claimstream.streams.alerting import alerts_of
from tests.support.monitors import monitor_with

CLAIM = "Drinking boiled garlic water cures COVID-19."


def test_a_repeated_claim_alerts_once_and_a_ruling_corrects_it(tmp_path, receiver):
    checked = Evidence(id="garlic", text=CLAIM, rating="False")
    with monitor_with(tmp_path, [checked], verdict_methods="fact-check") as monitor:
        alerts = alerts_of(monitor.resources)
        alerts.subscribe(Terms(name="desk"), receiver.url, from_http=False)
        posts = [Post(id=str(number), text=CLAIM, author=f"author-{number}") for number in range(5)]
        verdicts = list(monitor.watch([Post(id="0", event="delete"), *posts]))
        assert [(each["kind"], each["verdict"]) for each in receiver.data] == [("alert", "refuted")]
        assert b"author-0" not in receiver.requests[0].body

        record_feedback(
            monitor.resources, verdict_id=verdicts[-1].id, label="disputed", reviewer="reviewer-1"
        )
        alerts.deliver_due()
        assert [(each["kind"], each["verdict"]) for each in receiver.data[1:]] == [("correction", "disputed")]
