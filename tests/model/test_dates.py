import time
from datetime import date, datetime

import pytest

from mdmem import InvalidInputError
from mdmem.model import dates
from tests.support import not_on_windows

pytestmark = not_on_windows


@pytest.fixture(autouse=True)
def a_wednesday_in_berlin(monkeypatch):
    class Day(date):
        @classmethod
        def today(cls):
            return date(2026, 4, 1)

    with monkeypatch.context() as patch:
        patch.setattr(dates, "date", Day)
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


def bounds(window):
    return tuple(datetime.fromtimestamp(moment).isoformat(" ", "minutes") for moment in (window.start, window.end))


@pytest.mark.parametrize(
    ("words", "first", "after"),
    [
        ("today", "2026-04-01", "2026-04-02"),
        ("Yesterday", "2026-03-31", "2026-04-01"),
        ("this week", "2026-03-29", "2026-04-05"),
        ("last week", "2026-03-22", "2026-03-29"),
        ("this month", "2026-04-01", "2026-05-01"),
        ("last month", "2026-03-01", "2026-04-01"),
        ("3 days ago", "2026-03-29", "2026-04-02"),
        ("2 weeks ago", "2026-03-18", "2026-04-02"),
    ],
)
def test_periods_run_from_local_midnight_across_a_clock_change(words, first, after):
    assert bounds(dates.period(words)) == (f"{first} 00:00", f"{after} 00:00")


def test_the_week_can_start_on_monday():
    assert bounds(dates.period("this week", "monday"))[0] == "2026-03-30 00:00"


@pytest.mark.parametrize("since", ["2026-03-01T10:00", "2026-03-01T09:00:00Z", "1772355600", "1772355600000"])
def test_since_takes_timestamps_and_epochs_and_until_includes_its_day(since):
    assert bounds(dates.window("", since, "2026-03-02", "sunday")) == ("2026-03-01 10:00", "2026-03-03 00:00")


@pytest.mark.parametrize(
    "filters",
    [("someday", "", ""), ("", "2026-13-45", ""), ("", "01/02/2026", ""), ("", "2026-03-02", "2026-03-01")],
)
def test_a_time_that_cannot_be_used_is_an_error_with_a_remedy(filters):
    with pytest.raises(InvalidInputError, match=r"last week|Swap"):
        dates.window(*filters, "sunday")


@pytest.mark.parametrize("typed", ["2026-03-01 9pm", "2026-03-01T09", "2026-03-01 09:30 EST", "1 March 2026 14:00"])
def test_an_argument_is_not_read_in_part(repo, typed):
    with pytest.raises(InvalidInputError, match="2026-03-01T09:30"):
        repo.store.list(until=typed)
    with pytest.raises(InvalidInputError, match="2026-03-01T09:30"):
        repo.store.add("Late", created=typed)
