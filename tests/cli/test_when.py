import pytest


def test_when_previews_a_phrase_in_the_given_zone(cli):
    options = ("--tz", "new york", "--now", "2027-03-13T10:00:00-05:00", "--count", "2")

    assert (
        cli.json("when", "daily at 9am", *options).items()
        >= {
            "description": "every day at 9:00am",
            "cronExpression": "0 9 * * *",
            "next": ["2027-03-14T09:00:00-04:00", "2027-03-15T09:00:00-04:00"],
        }.items()
    )


def test_when_states_a_reading_that_it_had_to_choose(cli):
    assert "5:00pm, not 5:00am" in cli.run("when", "at", "5").stdout


def test_when_takes_holidays_from_the_region(cli):
    phrase = ("when", "every workday except holidays", "--tz", "London", "--count", "1")
    before_st_andrews_day = ("--now", "2027-11-29T12:00")

    in_scotland = cli.json(*phrase, *before_st_andrews_day, "--region", "Scotland")
    in_england = cli.json(*phrase, *before_st_andrews_day, "--region", "England")

    assert in_scotland["next"] == ["2027-12-01T09:00:00+00:00"]
    assert in_england["next"] == ["2027-11-30T09:00:00+00:00"]


@pytest.mark.parametrize("arguments", [("soonish",), ("",), ("9am", "--tz", "Mars/Olympus")])
def test_a_refusal_is_one_json_error_and_exit_1(cli, arguments):
    assert list(cli.json("when", *arguments, status=1)) == ["error"]
