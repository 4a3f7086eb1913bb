from concurrent.futures import ThreadPoolExecutor

from gamegrader.grader.server.turns import Turns
from tests.grader.harness.servers import eventually


def test_turns_go_in_order_but_a_request_that_yielded_goes_first():
    def run(name, **options):
        turns.take(**options)
        order.append(name)
        turns.give_back()

    turns, order = Turns(1), []
    assert turns.take()
    with ThreadPoolExecutor() as pool:
        for ahead, name in enumerate(["a", "b", "yielded", "c"]):
            pool.submit(run, name, goes_first=name == "yielded")
            eventually(lambda ahead=ahead: len(turns._queue) > ahead)
        turns.give_back()
    assert order == ["yielded", "a", "b", "c"]


def test_one_that_gives_up_loses_no_turn_and_none_joins_a_long_queue():
    turns = Turns(1)
    assert turns.take() and not turns.take(0.01)
    with ThreadPoolExecutor() as pool:
        patient = pool.submit(turns.take)
        first = eventually(lambda: turns._queue and turns._queue[0])
        turns._queue[0] = first._replace(since=first.since - 7200)
        assert not turns.take(3600)
        turns.give_back()
        assert patient.result()
    turns.give_back()
    assert turns.take(0.01) and not turns.take(0.01)
