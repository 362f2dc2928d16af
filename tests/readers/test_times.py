import numpy as np
import pandas as pd
import pytest

from corrset import CorrsetError, read
from corrset.readers.clock import format_times, parse_time, time_text
from tests.readers import naive


def log(stamps, name="time"):
    return f"{name};value\n" + "".join(f"{stamp};{n}.5\n" for n, stamp in enumerate(stamps))


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S UTC",
        "%Y-%m-%d %H:%M:%S,000",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M",
        "%d-%m-%y %H:%M",
        "%m/%d/%Y %I:%M %p",
        "%m/%d/%Y, %I:%M:%S %p",
        "%d %b %Y %H:%M",
        "%d-%b-%y %H:%M:%S",
        "%B %d, %Y %H:%M",
        "%a, %d %b %Y %H:%M:%S GMT",
        "%Y%m%d%H%M",
        "%Y%m%dT%H%M%S",
        "%Y年%m月%d日 %H:%M",
    ],
)
def test_date_spellings(write, spelling):
    moments = pd.date_range("2024-05-01 09:30", periods=40, freq="31h")
    found = read(write(log(moments.strftime(spelling))))
    assert found.time_kind == "datetime"
    assert found.readings.times.tolist() == naive.seconds(*moments)


def test_dates_in_either_order_need_the_option(write):
    path = write(log(["01/02/2024", "02/02/2024", "03/02/2024"]))
    with pytest.raises(CorrsetError, match=r"01/02/2024.*`date_order"):
        read(path)
    assert read(path, date_order="day-first").readings.times[0] == naive.seconds("2024-02-01")[0]
    assert read(path, date_order="month-first").readings.times[0] == naive.seconds("2024-01-02")[0]


def test_a_two_digit_year_may_come_first(write):
    with pytest.raises(CorrsetError, match="year-first"):
        read(write(log(["24-02-13", "24-02-14", "24-02-15"])))


def test_one_file_settles_the_date_order_of_another(write, tmp_path):
    write(log(["01/02/2024", "02/02/2024"]), "a.csv")
    write(log(["01/02/2024", "13/02/2024"]), "b.csv")
    assert naive.field(read(tmp_path), "times")["a"] == naive.seconds("2024-02-01", "2024-02-02")


def test_spreadsheet_days(write):
    found = read(write(log([45335.5, 45336.25], "Date")))
    assert found.readings.times.tolist() == naive.seconds("2024-02-13 12:00", "2024-02-14 06:00")


def test_times_of_day_run_past_midnight(write):
    assert read(write(log(["23:59:00", "00:01:00"]))).readings.times.tolist() == [86340, 86460]


def test_year_month_and_day_columns(write):
    found = read(write("No,year,month,day,hour,a,b\n1,2024,2,13,5,1,2\n2,2024,2,14,6,3,5\n"))
    assert naive.values(found) == {"a": [1, 3], "b": [2, 5]}
    assert naive.field(found, "times")["a"] == naive.seconds("2024-02-13 05:00", "2024-02-14 06:00")


@pytest.mark.parametrize("step", ["15min", "1h"])
@pytest.mark.parametrize("direction", [1, -1])
def test_the_hour_that_repeats_in_autumn(write, step, direction):
    moments = pd.date_range("2024-10-26 22:00", "2024-10-27 06:00", freq=step, tz="Europe/Berlin")
    path = write(log(moments.strftime("%Y-%m-%d %H:%M")[::direction]))
    with pytest.raises(CorrsetError, match=r"02:00–03:00 on 2024-10-27.*`timezone"):
        read(path)
    readings = read(path, timezone="Europe/Berlin").readings
    assert readings.times.tolist() == naive.seconds(*moments)
    assert readings.values.tolist() == (np.arange(len(moments)) + 0.5)[::direction].tolist()


def test_zones_and_units_share_one_timeline(write):
    moments = pd.date_range("2024-06-01", periods=20, freq="min", tz="UTC")
    unix = np.array(naive.seconds(*moments), dtype=np.int64)
    stamps = {
        "z": moments.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "offset": [moment.isoformat() for moment in moments.tz_convert("Europe/Berlin")],
    }
    files = [write(log(spelled), f"{name}.csv") for name, spelled in stamps.items()]
    files += [write(log(unix * 10**power, "ts"), f"e{power}.csv") for power in (0, 3, 6, 9)]
    assert list(naive.field(read(files), "times").values()) == [unix.tolist()] * 6


def test_files_of_one_header_may_spell_time_differently(write):
    files = [write(log(["2024-06-01T00:00:00Z", "2024-06-01T00:01:00Z"]), "a.csv")]
    files.append(write(log([1717200000000, 1717200060000]), "b.csv"))
    assert list(naive.field(read(files), "times").values()) == [[1717200000, 1717200060]] * 2


def test_local_and_universal_times_are_not_mixed_by_guess(write):
    files = [write(log(["2024-06-01T00:00Z", "2024-06-01T00:01Z"]), "a.csv")]
    files.append(write(log(["2024-06-01 02:00", "2024-06-01 02:01"]), "b.csv"))
    with pytest.raises(CorrsetError, match="`timezone"):
        read(files)
    times = naive.field(read(files, timezone="Europe/Berlin"), "times")
    assert times["a"] == times["b"]


def test_julian_days_two_minutes_apart_stay_distinct(write):
    days = 2459000.5 + np.arange(100) / 720
    found = read(write(log(days, "jd")))
    assert format_times(found, found.readings.times).tolist() == days.tolist()


def test_typed_times_are_on_the_collections_clock(write):
    found = read(write(log(["2024-06-01 02:00", "2024-06-01 03:00"])), timezone="Europe/Berlin")
    first = found.readings.times[0]
    assert parse_time(found, "2024-06-01 02:00") == parse_time(found, "2024-06-01T00:00Z") == first
    assert parse_time(found, time_text(found, first)) == first
    assert format_times(found, [first])[0] == np.datetime64("2024-06-01T02:00")
    assert (
        parse_time(found, "13.06.2024")
        == parse_time(found, "20240613")
        == first + 12 * 86400 - 7200
    )
    for unclear in ("soon", "", None, "01/06/2024", "10:00", "nan", 1e300):
        with pytest.raises(CorrsetError):
            parse_time(found, unclear)
