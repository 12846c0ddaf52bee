"""Each of these fails when Celery or Flower changes something undocumented that `tasks` relies on."""

import inspect

from celery import Celery
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from flower import command
from flower.app import Flower
from flower.options import options
from kombu import Connection
from tornado.web import Application


def test_celery_connects_through_ensure_connected_with_waits_that_no_setting_shortens():
    assert "self.ensure_connected(" in inspect.getsource(Consumer.connection_for_read)
    source = inspect.getsource(Consumer.ensure_connected)
    assert f"callback={maybe_shutdown.__name__}" in source
    assert "interval_max" not in source


def test_celery_acknowledges_through_call_soon_ack():
    assert list(inspect.signature(Consumer.call_soon_ack).parameters) == ["self", "p", "args", "kwargs"]
    assert "self.call_soon_ack" in inspect.getsource(Consumer.create_task_handler)


def test_an_event_dispatcher_keeps_task_events_back_until_it_is_flushed_once_its_attributes_say_so():
    app, received = Celery(set_as_current=False), []
    with Connection("memory://") as connection, app.events.Dispatcher(connection) as events:
        events.buffer_group, events.buffer_limit = frozenset({"task"}), float("inf")
        events.producer.publish = lambda body, **_: received.append(body)
        for number in range(100):
            events.send("task-started", uuid=str(number))
        assert received == []
        events.flush(errors=False)
    assert [len(batch) for batch in received] == [100]


def test_flower_leaves_the_routing_to_tornados_find_handler():
    assert issubclass(Flower, Application)
    assert Flower.find_handler is Application.find_handler


def test_flower_starts_from_the_options_that_are_set_before_its_command_runs():
    assert command.options is options
    assert {"basic_auth", "address", "max_tasks", "url_prefix"} <= options.as_dict().keys()
