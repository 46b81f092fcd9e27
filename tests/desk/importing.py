"""What the tests of uploads and watches share."""

from tests.support.processes import wait_until

MYTH = "The Great Wall of China is visible from the Moon."
CHECKS = f"claim,rating,url,publisher\n{MYTH},False,https://example.org/wall,Example Checks\n"
DEBATE = f"""MODERATOR: Good evening, and welcome.
ROE: Thank you so much. Unemployment fell to 3.4 percent in 2023. I love this town.
DOE: {MYTH}
ROE: Unemployment fell to 3.4 percent in 2023.
DOE: The government spent 40 billion dollars on roads last year.
"""


def finished(desk, answer):
    assert answer.status_code == 202, answer.text

    def over():
        job = desk.get(f"imports/{answer.json()['id']}")
        return job["state"] not in ("waiting", "running") and job

    return wait_until(over, "the import", timeout=180, every=0.05)


def feed(*titles):
    items = "".join(f"<item><guid>{title}</guid><title>{title}</title></item>" for title in titles)
    return f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>'.encode()


def actions(desk):
    return [each["action"] for each in reversed(desk.get("audit")["actions"])]
