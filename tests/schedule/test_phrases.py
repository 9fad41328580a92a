"""Phrases and their meanings, all model-labelled."""

from zoneinfo import ZoneInfo

import pytest

from tests.schedule.moments import LONDON, NEW_YORK, NOW, table, walls
from tickler.schedule import ScheduleError, parse, read

MEANINGS = """
in 1h45                                        | 02-10 16:05
in three quarters of an hour                   | 02-10 15:05
in two weeks' time                             | 02-24 14:20
in 3 business days at 10am                     | 02-15 10:00
in 1 hr 15                                     | 02-10 15:35
on the evening of the 14th                     | 02-14 18:00
2nite @ 11                                     | 02-10 23:00
tonight at 1                                   | 02-11 01:00
“Tomorrow,  6:15\u202fPM!”                     | 02-11 18:15
ｔｍｒ　８：３０ａｍ                           | 02-11 08:30
ten to six tonight                             | 02-10 17:50
eight fifteen tomorrow morning                 | 02-11 08:15
thrusday 17h30                                 | 02-11 17:30
a week on friday                               | 02-19 09:00
friday in 2 weeks                              | 02-26 09:00
the day before 1 March                         | 02-28 09:00
15-Mar-2027 16:00                              | 03-15 16:00
last friday of next month                      | 03-26 09:00
christmas eve at 6pm                           | 12-24 18:00
this time tomorrow                             | 02-11 14:20
2027-03-01T09:00:00Z                           | 03-01 04:00
2027-03-01T09:00                               | 03-01 09:00
Fri, 12 Feb 2027 18:00:00 -0800                | 02-12 21:00
friday 14:00 UTC+2                             | 02-12 07:00
sept 18 noon                                   | 09-18 12:00
a quarter of eight tonight                     | 02-10 19:45
10 minutes from right now                      | 02-10 14:30
every fortnight on a Friday                    | 02-12 09:00, 02-26 09:00, 03-12 09:00
each Friday after 12 Feb                       | 02-19 09:00, 02-26 09:00, 03-05 09:00
daily before 13 Feb                            | 02-11 09:00, 02-12 09:00
Fri 19 3pm                                     | 02-19 15:00
at 12.30 lunchtime tomorrow                    | 02-11 12:30
early tomorrow morning at 6                    | 02-11 06:00
an hour before 6pm                             | 02-10 17:00
eighteen hundred hours                         | 02-10 18:00
in a hundred and ten minutes or so             | 02-10 16:10
in 5 mintues                                   | 02-10 14:25
by Friday                                      | 02-12 09:00
the Friday before 4 July                       | 07-02 09:00
the Monday after 1 March                       | 03-08 09:00
20270704T083000                                | 07-04 08:30
M, W, F at 6am                                 | 02-12 06:00, 02-15 06:00, 02-17 06:00
Sa/Su                                          | 02-13 09:00, 02-14 09:00, 02-20 09:00
each day bar Friday at 6am                     | 02-11 06:00, 02-13 06:00, 02-14 06:00
every 3 weekends                               | 02-13 09:00, 02-14 09:00, 03-06 09:00
first weekend of every month                   | 03-06 09:00, 04-03 09:00, 05-01 09:00
the last two days of the month                 | 02-27 09:00, 02-28 09:00, 03-30 09:00
2 days before the 1st of every month           | 02-27 09:00, 03-30 09:00, 04-29 09:00
Tuesdays starting 2029, twice                  | 2029-01-02 09:00, 2029-01-09 09:00
the first Tuesday after a Monday of each month | 03-02 09:00, 04-06 09:00, 05-04 09:00
quarterly on the 15th starting 15 March        | 03-15 09:00, 06-15 09:00, 09-15 09:00
q6h for 2 doses                                | 02-10 18:00, 02-11 00:00
2 nights in a row at 9                         | 02-10 21:00, 02-11 21:00
every 2 hours in the evening from 6 to 9       | 02-10 18:00, 02-10 20:00, 02-11 18:00
FREQ=YEARLY;BYWEEKNO=-1;BYDAY=MO;COUNT=1       | 12-27 09:00
FREQ=YEARLY;BYYEARDAY=1,100;BYMONTH=4;COUNT=1  | 04-10 09:00
today and tomorrow at 6pm                      | 02-10 18:00, 02-11 18:00
every morning at 8 and evening at 6            | 02-10 18:00, 02-11 08:00, 02-11 18:00
weeknights at 10                               | 02-10 22:00, 02-11 22:00, 02-12 22:00
t/th 5pm                                       | 02-11 17:00, 02-16 17:00, 02-18 17:00
8am weekdays, 10am weekends                    | 02-11 08:00, 02-12 08:00, 02-13 10:00
every day but friday at 7am                    | 02-11 07:00, 02-13 07:00, 02-14 07:00
alternate mondays                              | 02-15 09:00, 03-01 09:00, 03-15 09:00
second Friday of each month at 10am            | 02-12 10:00, 03-12 10:00, 04-09 10:00
monthly on the 31st                            | 02-28 09:00, 03-31 09:00, 04-30 09:00
last business day of every quarter             | 03-31 09:00, 06-30 09:00, 09-30 09:00
every 8 hours starting at 6am                  | 02-11 06:00, 02-11 14:00, 02-11 22:00
every 2 hours from 10pm to 1am on fridays      | 02-12 22:00, 02-13 00:00, 02-19 22:00
every 4 hours from 9am to 2pm tomorrow         | 02-11 09:00, 02-11 13:00
hourly 2pm-5pm except 4pm                      | 02-10 15:00, 02-10 17:00, 02-11 14:00
every hour at :10 and :40                      | 02-10 14:40, 02-10 15:10, 02-10 15:40
every 20 minutes for half an hour              | 02-10 14:40
at 9pm for 2 days starting monday              | 02-15 21:00, 02-16 21:00
every day until friday at 1pm                  | 02-11 13:00, 02-12 13:00
the next 2 mondays                             | 02-15 09:00, 02-22 09:00
daily except from 12 feb to 20 feb             | 02-11 09:00, 02-21 09:00, 02-22 09:00
0 9 * * 1                                      | 02-15 09:00, 02-22 09:00, 03-01 09:00
0 9 * * 0                                      | 02-14 09:00, 02-21 09:00, 02-28 09:00
0 9 * * 7                                      | 02-14 09:00, 02-21 09:00, 02-28 09:00
0 7 * * 3-3                                    | 02-17 07:00, 02-24 07:00, 03-03 07:00
0 7 * * 2L                                     | 02-23 07:00, 03-30 07:00, 04-27 07:00
freq=monthly;bymonthday=31                     | 03-31 09:00, 05-31 09:00, 07-31 09:00
RRULE:FREQ=DAILY;COUNT=4 EXDATE:20270212T090000 | 02-11 09:00, 02-13 09:00
the fifteenth of March twenty twenty-eight     | 2028-03-15 09:00
15 March two thousand and twenty eight         | 2028-03-15 09:00
2028-Mar-15                                    | 2028-03-15 09:00
15Mar28                                        | 2028-03-15 09:00
20270315                                       | 03-15 09:00
15 / 3 / 2027                                  | 03-15 09:00
3-15 at 4pm                                    | 03-15 16:00
Mon Mar 15 16:00:00 EDT 2027                   | 03-15 16:00
2027-W12-2                                     | 03-23 09:00
March 5: 10 am                                 | 03-05 10:00
8.10 at night                                  | 02-10 20:10
T10:00                                         | 02-11 10:00
3 March 5pm, 2030                              | 2030-03-03 17:00
weekdays 5-8 of next month                     | 03-05 09:00, 03-08 09:00
the first of the month of June                 | 06-01 09:00
every month from the 1st to the 2nd            | 03-01 09:00, 03-02 09:00, 04-01 09:00
4-weekly on Friday                             | 02-12 09:00, 03-12 09:00, 04-09 09:00
June 3 in 2 years                              | 2029-06-03 09:00
2027-05-27T15                                  | 05-27 15:00
May 27 3:00:00.000 PM                          | 05-27 15:00
Thursday 25                                    | 02-25 09:00
every Mon, every Thu                           | 02-11 09:00, 02-15 09:00, 02-18 09:00
daily to Feb 12                                | 02-11 09:00, 02-12 09:00
every day, no Fridays                          | 02-11 09:00, 02-13 09:00, 02-14 09:00
6h45 tomorrow                                  | 02-11 06:45
the last weekend day of the month              | 02-28 09:00, 03-28 09:00, 04-25 09:00
once a quarter on the last day                 | 03-31 09:00, 06-30 09:00, 09-30 09:00
tomorrow T17:00                                | 02-11 17:00
tomorrow at 17 hours                           | 02-11 17:00
oh eight hundred                               | 02-11 08:00
5;30pm                                         | 02-10 17:30
twenty-to-four pm                              | 02-10 15:40
within the hour                                | 02-10 15:20
in 1:30 hours                                  | 02-10 15:50
in an hour twenty                              | 02-10 15:40
three weeks on Friday                          | 03-05 09:00
two Fridays from now                           | 02-19 09:00
this time next week                            | 02-17 14:20
tomorrow + 2 days                              | 02-13 09:00
the following morning                          | 02-11 09:00
the night before March 3                       | 03-02 20:00
48 hours before March 5 at 3pm                 | 03-03 15:00
the start of next quarter                      | 04-01 09:00
the last working day of this week              | 02-12 09:00
Tuesday of the week of March 17                | 03-16 09:00
Easter Sunday                                  | 03-28 09:00
Good Friday 2028                               | 2028-04-14 09:00
every Thanksgiving                             | 11-25 09:00, 2028-11-23 09:00, 2029-11-22 09:00
daily from Feb 12-13                           | 02-12 09:00, 02-13 09:00
Mondays from 1 to 10 March                     | 03-01 09:00, 03-08 09:00
every year on 12-13 Feb                        | 02-12 09:00, 02-13 09:00, 2028-02-12 09:00
March 1 at 8am, repeat monthly                 | 03-01 08:00, 04-01 08:00, 05-01 08:00
tomorrow at 8am and then every 2 days          | 02-11 08:00, 02-13 08:00, 02-15 08:00
in 10 minutes and then every hour              | 02-10 14:30, 02-10 15:30, 02-10 16:30
Jan, Apr and Oct 1st every year                | 04-01 09:00, 10-01 09:00, 2028-01-01 09:00
monthly except March and May on the 1st        | 04-01 09:00, 06-01 09:00, 07-01 09:00
yearly on the first Tuesday after Nov 1        | 11-02 09:00, 2028-11-07 09:00, 2029-11-06 09:00
every year on day 100 and 200                  | 04-10 09:00, 07-19 09:00, 2028-04-09 09:00
the last day of each year                      | 12-31 09:00, 2028-12-31 09:00, 2029-12-31 09:00
1st/3rd Thursday of the month                  | 02-18 09:00, 03-04 09:00, 03-18 09:00
odd days starting 26 Feb                       | 02-27 09:00, 03-01 09:00, 03-03 09:00
daily for the next 3 weekdays                  | 02-11 09:00, 02-12 09:00, 02-15 09:00
every night through Thursday at 10pm           | 02-10 22:00, 02-11 22:00
daily up to 2 times                            | 02-11 09:00, 02-12 09:00
daily until Feb 13 exclusive                   | 02-11 09:00, 02-12 09:00
morning, noon and night every day              | 02-10 20:00, 02-11 09:00, 02-11 12:00
at 30-minute intervals                         | 02-10 14:30, 02-10 15:00, 02-10 15:30
hourly from 9 to 10am and 2 to 3pm             | 02-10 15:00, 02-11 09:00, 02-11 10:00
hourly except between 4pm and 6am              | 02-10 15:00, 02-11 07:00, 02-11 08:00
daily at 6, 12 and 6                           | 02-10 18:00, 02-11 06:00, 02-11 12:00
0 23-1 * * *                                   | 02-10 23:00, 02-11 00:00, 02-11 01:00
0 9 * * FRIDAY-TUESDAY/2                       | 02-12 09:00, 02-14 09:00, 02-16 09:00
0 9 L-2 * *                                    | 02-26 09:00, 03-29 09:00, 04-28 09:00
0 9 14W * *                                    | 02-15 09:00, 03-15 09:00, 04-14 09:00
0 9 LW * *                                     | 02-26 09:00, 03-31 09:00, 04-30 09:00
FREQ=WEEKLY;BYDAY=MO;UNTIL=2027-02-22          | 02-15 09:00, 02-22 09:00
"""

DOUBTS = """
at 5                   | 02-10 17:00 | I took "at 5" as 5:00pm, not 5:00am.
at 8                   | 02-10 20:00 | as 8:00pm, not 8:00am
tomorrow at 8          | 02-11 08:00 | as 8:00am, not 8:00pm
03/04                  | 03-04 09:00 | as 4 March, not 3 April
next Friday            | 02-19 09:00 | as Fri 19 Feb, not Fri 12 Feb
wednesday at 3pm       | 02-10 15:00 | as today, not a week from now
friday at midnight     | 02-13 00:00 | Friday night going into Sat 13 Feb
biweekly on friday     | 02-12 09:00 | not twice a week
every second tuesday   | 02-16 09:00 | not the 2nd Tuesday of each month
the 30th               | 02-28 09:00 | no 30th
every 8 hours from 6am | 02-11 06:00 | not "today at 6:00am"
every 8 hours          | 02-10 16:00 | from midnight
every 12 hours from 8pm | 02-10 20:00 | will move when the clocks change
every second workday   | 03-02 09:00 | in each month
last weekend of May    | 05-29 09:00 | Saturday
weekdays except holidays | 02-11 09:00 | United States
Mar 15, 28             | 03-15 09:00 | not as the year
Monday 15.03           | 02-15 15:03 | as a time, not a date
mid March              | 03-15 09:00 | as the 15th
20 mins                | 02-10 14:40 | not as a repeat
monthly on 1 March     | 03-01 09:00 | the first of the series
every 3 months         | 03-10 09:00 | "starting in 3 months"
daily at 6 and 6       | 02-10 18:00 | as 6:00am and 6:00pm
Mon and Wed at 9am     | 02-15 09:00 | every week, not once
daily from Thu to Sat  | 02-11 09:00 | "starting Thursday until Saturday"
"""

REFUSALS = """
today at 9am                        | past. Do you mean "tomorrow at 9:00am"
tomorrow at 7 or 8                  | "or"
every day at 5pm unless it rains    | "unless it rains"
tomorrow morning at 5pm             | not in the morning
every day at 13am                   | no such time
tuesday 1 march                     | is a Monday
every april 31                      | April has no 31st
every 6th friday of the month       | No month has
1, 2                                | couldn't read
tomorrow at 9am for 3 days          | a repeat with a single date
at 14pm                             | no such time
at 5pm at 6pm                       | two times
weekdays at 7am and 8am on weekends | two days
8am and 8pm daily except tomorrow morning | whole days
tomorrow 2-4pm                      | stretch of time
twice a day                         | When are the 2 times
monthly on tuesday                  | Which Tuesday
9am IST                             | "India", "Ireland" or "Israel"
every 30 seconds                    | once a minute
FREQ=SECONDLY                       | once a minute
FREQ=DAILY;BYSECOND=0,30            | once a minute
every day except weekdays and weekends | never
0 0 31 4 *                          | never
FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30 | never
FREQ=HOURLY;INTERVAL=2;BYHOUR=3     | never
FREQ=MONTHLY;BYDAY=MO;BYSETPOS=6    | never
FREQ=DAILY;COUNT=99999999           | up to 1000
0 25 * * *                          | cron hour
early tomorrow                      | At what time
every weekday on Saturday           | two days
every 3 business days               | Which days
3 nights                            | couldn't read
an hour before 12:30am on Friday    | the day before
FREQ=DAILY;BYHOUR=8,9;BYSETPOS=3    | never
in 9999 years                       | too far
every day at 9pm, 10pm on weekends  | which times go with which days
every day at 8am, Sundays 10am      | which times go with which days
every day and twice on Sundays      | which times go with which days
daily at 6, 6 and 6                 | am and which pm
once in 3 days                      | one time or a repeat
every Easter                        | one year at a time
the eve of March 3                  | couldn't read
in twenty twenty-five minutes       | couldn't read
2 hours before Friday               | from what time
0 9 30W * *                         | up to day 27
"""


@pytest.mark.parametrize(("phrase", "expected"), table(MEANINGS))
def test_a_phrase_means_its_times(phrase, expected):
    assert walls(parse(phrase, NEW_YORK, NOW)) == expected


@pytest.mark.parametrize(("phrase", "expected", "note"), table(DOUBTS))
def test_a_doubt_takes_its_likeliest_reading_and_says_so(phrase, expected, note):
    reading = read(phrase, NEW_YORK, NOW)
    assert walls(reading.schedule, 1) == expected
    assert note in " ".join(reading.notes)


@pytest.mark.parametrize(("phrase", "cause"), table(REFUSALS))
def test_a_refusal_names_its_cause(phrase, cause):
    with pytest.raises(ScheduleError) as refusal:
        parse(phrase, NEW_YORK, NOW)
    assert cause in str(refusal.value)


def test_a_clear_phrase_has_no_notes():
    assert read("every weekday at 8:30am", NEW_YORK, NOW).notes == ()


def test_a_phrase_over_500_characters_is_refused():
    with pytest.raises(ScheduleError, match="500 characters"):
        parse("tomorrow" + " " * 493, NEW_YORK, NOW)


def test_the_region_or_else_the_zone_orders_a_numeric_date():
    assert walls(parse("03/04", NEW_YORK, NOW, region="GB-SCT")) == "04-03 09:00"
    assert walls(parse("03/04", LONDON, NOW), zone=LONDON) == "04-03 09:00"


def test_an_exdate_is_on_the_clock_of_its_own_zone():
    rule = "RRULE:FREQ=DAILY EXDATE;TZID=Europe/London:20270212T140000"
    assert walls(parse(rule, NEW_YORK, NOW)) == "02-11 09:00, 02-13 09:00, 02-14 09:00"


def test_an_abbreviation_with_several_zones_is_the_persons_own_if_it_can_be():
    assert parse("9am IST", ZoneInfo("Europe/Dublin"), NOW).timezone == "Europe/Dublin"


def test_an_abbreviation_that_the_person_shares_with_another_clock_is_noted():
    reading = read("daily at 9am AEST", ZoneInfo("Australia/Brisbane"), NOW)
    assert reading.notes == ('I took "AEST" as Sydney time, not Brisbane time.',)
