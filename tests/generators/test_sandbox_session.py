from gamegrader.generators.sandbox import Raised, Session

COUNTER = """calls = []
def count(items, spin=False):
    calls.append(items.pop())
    while spin:
        pass
    print(calls)
    return len(calls)
"""


def test_globals_last_until_a_call_fails():
    with Session(COUNTER, 1_000) as session:

        def count(*arguments):
            return session.call("count", *arguments, steps=1_000)

        first, second = count(["a"]), count(["b"])
        assert (first.shown, second.shown, second.printed) == ("1", "2", "['a', 'b']\n")
        assert (second.line, second.changed_arguments) == (7, True)
        assert (count([]).line, count(["c"]).shown) == (3, "1")
        assert count(["d"], True).is_out_of_steps and count(["e"]).shown == "1"
        assert session.call("calls", steps=1_000).is_missing_function


def test_a_program_that_cannot_be_loaded_fails_every_call():
    with Session("def f():\n    return 1\n1 / 0", 1_000) as session:
        results = [session.call("f", steps=1_000) for _ in range(2)]
    assert all(isinstance(it, Raised) and (it.error, it.line) == ("ZeroDivisionError", 3) for it in results)


def test_only_a_long_run_has_a_busiest_line():
    session = Session(COUNTER, 10_000)
    assert session.busiest_line("count", [1], True) in (4, 5)
    assert session.busiest_line("count", [1]) is None
