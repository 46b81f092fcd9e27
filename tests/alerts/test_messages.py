"""What Apprise really sends. A service with a fixed address has it replaced by a loopback receiver's."""

import json
import re
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from claimstream.alerts.escaping import escaped
from claimstream.alerts.messages import AUTOMATIC
from claimstream.schemas import Evidence
from tests.alerts.newsroom import verdict

pytestmark = pytest.mark.usefixtures("loopback_only")

HOSTILE = (
    "<!channel> @everyone <@U1> <at>evil</at> [evil](https://evil.example) evil.example **evil** `evil` "
    "&lt;!here&gt; <script>evil</script> :skull: \u202e\r\nBcc: evil@evil.example"
)
ACTIVE = re.compile(
    r"<!|<@|<at>|<script|@\w|\]\(|//evil|evil\\?\.example|\*evil|`evil|&lt;!|:skull|\u202e|\n\s*Bcc|\\\\"
)
CHATS = {
    "slack": ("slack://T0000/B0000/XXXX", "slack.NotifySlack.webhook_url"),
    "slack blocks": ("slack://T0000/B0000/XXXX?blocks=yes", "slack.NotifySlack.webhook_url"),
    "discord": ("discord://1234/abcd", "discord.NotifyDiscord.notify_url"),
    "telegram": ("tgram://1234:abcd/5678", "telegram.NotifyTelegram.notify_url"),
    "google chat": ("gchat://space/key/token", "google_chat.NotifyGoogleChat.notify_url"),
    "teams": ("workflow://{place}/flow/signature", None),
    "mattermost": ("mmosts://{place}/token", None),
    "rocket.chat": ("rockets://a/b@{place}", None),
    "matrix": ("matrixs://user:token@{place}?mode=matrix", None),
    "ntfy": ("ntfys://{place}/topic?mode=private", None),
    "gotify": ("gotifys://{place}/token", None),
}


def hostile(post):
    cited = Evidence(
        id="e", **dict.fromkeys(("text", "title", "publisher", "rating", "url", "date"), HOSTILE)
    )
    return verdict(
        post, evidence=[cited], **dict.fromkeys(("text", "author", "explanation", "url", "source"), HOSTILE)
    )


def strings(value):
    if isinstance(value, dict | list):
        return [s for each in (value.values() if isinstance(value, dict) else value) for s in strings(each)]
    return [value] if isinstance(value, str) else []


@pytest.fixture
def receiver(tls_receiver):
    return tls_receiver


@pytest.fixture
def chat(receiver, monkeypatch):
    def target(name):
        url, address = CHATS[name]
        if address:
            module, plugin, attribute = address.split(".")
            monkeypatch.setattr(
                getattr(import_module(f"apprise.plugins.{module}"), plugin), attribute, f"{receiver.origin}/"
            )
        return url.format(place=f"127.0.0.1:{receiver.port}")

    return target


@pytest.mark.parametrize("name", CHATS)
def test_a_post_cannot_mention_format_or_link_in_a_chat(open_room, receiver, chat, name):
    room = open_room(alert_desk_url="https://desk.example")
    room.subscribe(chat(name), "@here <!channel>", max_per_hour=2)
    first, *_ = room.decide(*map(hostile, range(3)))
    assert room.alerts.deliver_due() == 3

    alert, digest = receiver.requests
    for request in (alert, digest):
        text = "\n".join(strings(request.json)).replace("[Open in the desk](https://desk.example/", "")
        assert "＜" in text
        assert ACTIVE.findall(text) == []
        assert "until a person has ruled" in text
        assert not {"entities", "allow_mentions"} & set(re.findall(r"\w+", json.dumps(request.json)))
    assert f"https://desk.example/#/claims/{first.id}" in "".join(strings(alert.json))


def test_a_post_cannot_add_a_header_a_link_or_markup_to_a_mail(room, mail_server):
    room.subscribe(mail_server.url)
    room.decide(hostile(1))
    assert room.alerts.deliver_due() == 1

    (mail,) = mail_server.mails
    assert (mail_server.recipients, mail["subject"]) == (["desk@example.org"], "Refuted (automatic) · desk")
    bodies = [part.get_content() for part in mail.walk() if not part.is_multipart()]
    assert bodies
    for body in bodies:
        assert ACTIVE.findall(body) == []
        assert AUTOMATIC in body.replace("&nbsp;", " ")


def test_a_long_digest_fits_the_service_and_counts_what_it_leaves_out(room, receiver, chat):
    room.subscribe(chat("discord"), digest_minutes=5)
    room.decide(*(verdict(post, text="Long. " * 500) for post in range(60)))
    assert room.alerts.deliver_due(flush=True) == 60
    (text,) = [request.json["content"] for request in receiver.requests]
    assert len(text) <= 2_000
    assert text.count("“") + int(re.search(r"And (\d+) more", text)[1]) == 60
    assert text.endswith(AUTOMATIC)


PIECES = [*"<>@[]()*_~`|\\#&;:/.!\n\u200b\u202e\x00\ud800 ", "lt", "http", "evil", "com", "www", "1", "。"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.integers(1, 80))
def test_escaped_text_renders_as_one_run_of_plain_text(text, limit):
    inert = escaped(text, limit)
    (line,) = MarkdownIt().enable("strikethrough").parseInline(f"“{inert}”")
    assert [(token.type, token.content) for token in line.children] == [("text", f"“{inert}”")]
    assert len(inert) <= limit
    assert not re.search(r"@|//|[a-z]:\S|\w[.。][a-z]{2}", inert)


def test_ordinary_claims_read_as_they_were_written():
    text = (
        "At 10:30, U.S. R&D rose 3.5% (to $1,200.50) on 1/2/2020: it’s “a record”, e.g. for AT&T. 疫苗。无效"
    )
    assert escaped(text) == text
    assert escaped("see 192.0.2.1 or bit.ly/x") == "see 192［.］0［.］2［.］1 or bit［.］ly/x"
