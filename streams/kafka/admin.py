"""Makes first contact with the brokers, and creates the topics."""

import logging
import math
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaAdminClient, errors
from kafka.admin import ConfigResource

from ...schemas import SetupError, Topic, UnavailableError
from ..settings import Settings
from ..urgency import URGENT_TOPICS
from .connection import brokers, client_options, topic_name

log = logging.getLogger(__name__)

_SHORTEST_SEGMENT_MS = 600_000
_BAD_LOGIN = (errors.SaslAuthenticationFailedError, errors.UnsupportedSaslMechanismError)


def _kafka(settings: Settings) -> str:
    return f"Kafka at {', '.join(brokers(settings))}"


def _no_answer(settings: Settings, cause: Exception) -> UnavailableError:
    protocol = settings.kafka_security_protocol
    # A broker that refuses a login may hang up before its reason is read.
    login = " If they are right, check kafka_username and kafka_password." if "SASL" in protocol else ""
    return UnavailableError(
        f"{_kafka(settings)} did not answer ({cause}).\nCheck that it is running, and the settings "
        f"kafka_brokers and kafka_security_protocol (now {protocol}).{login}"
    )


@contextmanager
def explained(settings: Settings) -> Iterator[None]:
    """Turns kafka-python's errors into ours."""
    try:
        yield
    except (errors.KafkaTimeoutError, errors.KafkaConnectionError) as error:
        raise _no_answer(settings, error) from None
    except errors.KafkaError as error:
        raise SetupError(f"{_kafka(settings)} refused: {error}") from None


class _LastFailure(logging.Handler):
    """kafka-python logs why a connection failed, and then raises only that it timed out."""

    cause: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(self.cause, _BAD_LOGIN):
            return  # on some tries, the broker hangs up before its reason is read
        for value in record.args or ():
            if isinstance(value, Exception) and not isinstance(value, errors.KafkaTimeoutError):
                self.cause = value


def _connect(settings: Settings) -> KafkaAdminClient:
    patience = int(settings.kafka_connect_timeout * 1000)
    failures, library_log = _LastFailure(), logging.getLogger("kafka.net.manager")
    library_log.addHandler(failures)
    try:
        return KafkaAdminClient(
            **client_options(settings), bootstrap_timeout_ms=patience, reconnect_backoff_max_ms=1000
        )
    except errors.KafkaTimeoutError as timeout:
        cause = failures.cause or timeout
        if isinstance(cause, _BAD_LOGIN):
            advice = "kafka_username, kafka_password and kafka_sasl_mechanism"
        elif "SSL" in str(cause):
            advice = "kafka_ca_file, kafka_cert_file and kafka_security_protocol"
        else:
            raise _no_answer(settings, cause) from None
        raise SetupError(f"Could not connect to {_kafka(settings)}: {cause}\nCheck {advice}.") from None
    finally:
        library_log.removeHandler(failures)


@contextmanager
def admin_client(settings: Settings) -> Iterator[KafkaAdminClient]:
    with explained(settings), closing(_connect(settings)) as admin:
        yield admin


def _retention(settings: Settings) -> dict[str, str]:
    milliseconds = int(settings.kafka_retention_hours * 3_600_000)
    # Kafka deletes only closed segments, and by default closes one a week.
    return {
        "retention.ms": str(milliseconds),
        "segment.ms": str(max(milliseconds // 4, _SHORTEST_SEGMENT_MS)),
    }


def _apply_retention(admin: KafkaAdminClient, settings: Settings, names: Collection[str]) -> None:
    """A worker that may not do this can still work, so a refusal is only a warning."""
    wanted = _retention(settings)
    try:
        found = admin.describe_configs([ConfigResource("topic", name) for name in names])["topic"]
        changes = [
            ConfigResource("topic", name, wanted)
            for name in names
            if any(found.get(name, {}).get(key, {}).get("value") != value for key, value in wanted.items())
        ]
        results = admin.alter_configs(changes, raise_on_unknown=False)["topic"] if changes else {}
    except errors.KafkaError as error:
        results = dict.fromkeys(names, error)
    if refused := {name: result for name, result in results.items() if result != "OK"}:
        name, cause = next(iter(refused.items()))
        log.warning(
            "Kafka would not apply kafka_retention_hours to %d topics. %s: %s", len(refused), name, cause
        )
    elif results:
        log.info("Set the retention of %d topics to %g hours", len(results), settings.kafka_retention_hours)


def _topic_configs(admin: KafkaAdminClient, name: str) -> dict[str, str]:
    """Empty if we may not ask."""
    try:
        found = admin.describe_configs([ConfigResource("topic", name)], config_filter="all")["topic"]
    except errors.KafkaError:
        return {}
    return {key: each["value"] for key, each in found.get(name, {}).items()}


def retention_seconds(admin: KafkaAdminClient, settings: Settings, topic: Topic) -> float:
    """The topic's own, which an administrator may have changed; or else the setting."""
    configs = _retention(settings) | _topic_configs(admin, topic_name(settings, topic))
    milliseconds = int(configs["retention.ms"])
    return math.inf if milliseconds < 0 else milliseconds / 1000


def _new_shape(settings: Settings) -> dict[str, Any]:
    return {
        "num_partitions": settings.kafka_partitions,
        "replication_factor": settings.kafka_replication or -1,  # the broker's default
        "configs": {
            "cleanup.policy": "delete",  # a post's records share a key, so compaction would lose some
            "max.message.bytes": str(2**20),  # room for the largest dead letter
            **_retention(settings),
        },
    }


def _shape_like(admin: KafkaAdminClient, settings: Settings, name: str) -> dict[str, Any]:
    """On a cluster that is in use, the topics say more about its size than our settings do."""
    shape, configs = _new_shape(settings), _topic_configs(admin, name)
    if partitions := admin.describe_topics([name])[0]["partitions"]:
        shape |= {
            "num_partitions": len(partitions),
            "replication_factor": len(partitions[0]["replica_nodes"]),
        }
    shape["configs"] |= {key: configs[key] for key in _retention(settings) if key in configs}
    return shape


def ensure_topics(settings: Settings, *, update: bool = False, urgent: Collection[Topic] = ()) -> None:
    """Create those that are missing. With `update`, the others get the retention, if one is set.

    An urgent topic that cannot be created is an error only if `urgent` names it: most commands use none.
    """
    names = {topic: topic_name(settings, topic) for topic in Topic}
    optional = {names[topic] for topic in URGENT_TOPICS.values() if topic not in urgent}
    with admin_client(settings) as admin:
        ours, existing = set(names.values()), set(admin.list_topics())
        if update and ours & existing and "kafka_retention_hours" in settings.model_fields_set:
            _apply_retention(admin, settings, sorted(ours & existing))
        shapes = {name: _new_shape(settings) for name in sorted(ours - existing)}
        for normal, twin in URGENT_TOPICS.items():
            if names[twin] in shapes and names[normal] in existing:
                shapes[names[twin]] = _shape_like(admin, settings, names[normal])
        if not shapes:
            return
        created = []
        for result in admin.create_topics(shapes, raise_errors=False)["topics"]:
            name, fault = result["name"], errors.for_code(result["error_code"])
            # Another worker may be creating them at this moment.
            if fault in (errors.NoError, errors.TopicAlreadyExistsError):
                created.append(name)
            elif name not in optional:
                cause = result.get("error_message") or fault.__name__
                raise SetupError(
                    f"Kafka would not create the topic {name}: {cause}\n"
                    "Create it with Kafka's own tools, or allow this login to."
                )
        if created:
            admin.wait_for_topics(created, timeout_ms=60_000)
