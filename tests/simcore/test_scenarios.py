import codecs
import json

import pytest

from simcore import InputError
from simcore.scenarios import decode_scenario, example_names, load_scenario, parse_scenario
from tests.simcore.charging.builders import at, station, town


def problems(document):
    with pytest.raises(InputError) as caught:
        parse_scenario(document)
    return dict(caught.value.problems)


def test_misspelled_settings_are_all_named_with_a_suggestion():
    document = town({"vehicle": {"batery_kwh": 5}}, [station(at=at(0, 0), port=3)], hour=3)
    assert problems(document) == {
        "hour": "unknown setting; did you mean hours?",
        "stations.0.port": "unknown setting; did you mean ports?",
        "fleets.0.vehicle.batery_kwh": "unknown setting; did you mean battery_kwh?",
    }


@pytest.mark.parametrize(
    ("document", "where"),
    [
        (town(hours=float("nan")), "hours"),
        (town(start=5), "start"),
        (town(format=2), "format"),
        (town(kind="sailing"), "kind"),
        (town({"count": True}), "fleets.0.count"),
        (town({"vehicle": "tram"}), "fleets.0.vehicle"),
        (town({"target_soc": 0.1}), "fleets.0.target_soc"),
        (town(stations=[station()]), "stations.0.at"),
        (town(stations=[station(at=[0, 91])]), "stations.0.at.1"),
        (town(stations=[station(at=[0, 0])] * 2), "stations.1.name"),
        (town(site={}), "site"),
        (town(site={"grid": {}, "timezone": "Mars/Base"}), "site.timezone"),
    ],
)
def test_a_bad_setting_is_named_by_its_path(document, where):
    assert list(problems(document)) == [where]


def test_a_wrong_form_is_answered_with_the_right_one():
    document = town(start="05/06/2025 06:00", name="", remarks="none")
    document["sessions"] = {"file": "log.csv", "first_day": "5 June"}
    assert problems(document) == {
        "start": "should be a date and time such as 2025-06-05T08:00",
        "sessions.first_day": "should be a date such as 2025-06-05",
        "name": "should not be empty",
        "remarks": "unknown setting",
    }


@pytest.mark.parametrize("name", example_names())
def test_an_example_with_its_defaults_filled_in_reads_back_the_same(name):
    scenario, _ = load_scenario(name)
    assert decode_scenario(scenario.model_dump_json().encode(), "copy.json") == scenario


def test_a_file_saved_on_windows_reads_the_same():
    text = json.dumps(town(name="Töölö"), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert decode_scenario(codecs.BOM_UTF8 + text.encode(), "a.json").name == "Töölö"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"hours": 1, "hours": 2}', "stands twice"),
        (b"[" * 10**5, "too deeply"),
        (b"{,}", "line 1"),
    ],
    ids=["repeated key", "deep", "broken"],
)
def test_a_broken_file_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        decode_scenario(content, "a.json")
