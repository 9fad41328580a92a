"""The words of the grammar, and the ways in which people spell them."""

from tickler.recurrence.formatting import MONTH_NAMES, WEEKDAY_NAMES

WEEKDAYS = {name.lower(): number for number, name in enumerate(WEEKDAY_NAMES)}
PLURAL_WEEKDAYS = {f"{name}s": number for name, number in WEEKDAYS.items()}
PLURAL_DAYS = (*PLURAL_WEEKDAYS, "workdays", "weekends")
MONTHS = {name.lower(): number for number, name in enumerate(MONTH_NAMES, start=1)}
NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
# Too short to be days by themselves: they count only in a list or range, as in "M, W, F".
WEEKDAY_CODES = {
    **{name[:2]: name for name in WEEKDAYS},
    "m": "monday",
    "t": "tuesday",
    "w": "wednesday",
    "f": "friday",
}
# A number before one of these is a time.
TIME_WORDS = ("am", "pm", "oclock", "past", "noon", "midnight")
# Numbers that are likelier to be a year than a 24-hour time.
NEAR_YEARS = range(2021, 2100)
PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")
PLURAL_PARTS = {f"{part}s": part for part in PARTS_OF_DAY}
# From the shortest to the longest.
UNITS = (
    *("second", "minute", "hour", "day", "workday", "week", "fortnight"),
    *("month", "quarter", "year", "decade"),
)
# The adverbs that take a count, as in "twice daily" and "4-hourly".
UNIT_ADVERBS = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
}
# Each adverb of frequency, with its period as a count and a unit.
REPEAT_ADVERBS = {
    **{adverb: (1, unit) for adverb, unit in UNIT_ADVERBS.items()},
    "minutely": (1, "minute"),
    "nightly": (1, "day"),
    "fortnightly": (2, "week"),
    "biweekly": (2, "week"),
    "semimonthly": (1, "month"),
    "bimonthly": (2, "month"),
    "quarterly": (1, "quarter"),
    "semiannually": (6, "month"),
    "biennially": (2, "year"),
}
REPEAT_WORDS = ("every", *REPEAT_ADVERBS)
# Prescriptions shorten "twice a day" to bid or bd, and "every 8 hours" to q8h. A pattern, as
# "b.i.d" and "q8h" are several tokens. A "bid" that comes first is the verb,
# and "a bid" a noun.
DOSING_SHORTHAND = (
    r"(?i)\b(?:(?<!^)(?<!\ba )(?<!the )(?<!my )[btq]\.?i\.?d|bd|[tq]ds|qd|qhs|q ?\d+ ?h)\b"
)
POSSESSIVES = ("my", "your", "his", "her", "our", "their")
DETERMINERS = {"the", "a", "an", "some", *POSSESSIVES}

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
NUMBERS = {word: number for number, word in enumerate(_SMALL.split())}
NUMBERS |= {word: tens * 10 for tens, word in enumerate(_TENS.split(), start=2)}
ORDINALS = {word: number for number, word in enumerate(_ORDINALS.split(), start=1)}
ORDINALS["thirtieth"] = 30

# What the grammar reads, then what people type for it.
_SPELLINGS = """
monday: mon
tuesday: tue, tues, tu, teusday, tusday
wednesday: wed, weds, wednes, wensday, wendsday, wedensday
thursday: thu, thur, thurs, thrs
friday: fri
saturday: sat, saterday
sunday: sun
mondays: mons
fridays: fris
saturdays: sats
sundays: suns
monday , wednesday , friday: mwf
tuesday , thursday: tth, tuth
monday , wednesday: mw
monday - wednesday: mtw
monday - thursday: mtwth, mtwr
monday - friday: mtwthf, mtwtf, mtwrf
on workdays: during the week, during the work week, during the working week
during the week of: during the week of
january: jan
february: feb, febuary
march: mar
april: apr
june: jun
july: jul
august: aug
september: sep, sept
october: oct
november: nov
december: dec
december 25th: christmas, christmas day, xmas, xmas day
december 24th: christmas eve, xmas eve
december 26th: boxing day
december 31st: new years eve, nye
january 1st: new years day, new years
february 14th: valentines day, valentines
march 17th: st patricks day
october 31st: halloween
easter: easter sunday, easter day
thanksgiving: thanksgiving day
labor day: labour day
today: 2day, tdy
yesterday: yday, yest, yesterdy, yesturday, yestarday
this afternoon: this pm
this morning: this am
today at noon: this noon
every morning: every am, everymorning
every afternoon: every pm, everyafternoon
every evening: everyevening
every week: everyweek
every month: everymonth
tomorrow: the morrow, morrow
the day after tomorrow: overmorrow
tomorrow: tmrw, tmr, tmw, tmro, tmrow, tmoro, tomo, tomoz, tomoro, tomorow, tommorow, tommorrow
tomorrow: 2moz, 2mw, 2mr, 2morro, 2mor, tmoz, tmz, tmrrw, tmorrow, tomrrw, tomarrow, tommarow
tomorrow: 2moro, 2morrow, 2mrw, 2mro, 2morow, tomm, tomorro, tomrw
tonight: tn, tonigh, tonght, tnight, 2nyt, tonite, 2nite, 2night, tnite, this night
morning: mornig, moring, mrng, morn, mornin
afternoon: arvo, aft
evening: eve, evenin
night: nite, nighttime
noon: high noon, noontime, midday, mid - day, mid day
noon ish: noonish
lunchtime: lunch time
second: sec, secs, seconds
minute: mints, minuts, minuites, minits, min, mins, mn, minutes
hour: hr, hrs, hours
day: days
week: wk, wks, weeks
fortnight: fortnights
month: mo, mos, mth, mths, months
quarter: qtr, quarters
year: yr, yrs, years
decade: decades
workday: weekday, week day, work day, working day, business day, wkday, school day, schoolday
workdays: weekdays, week days, work days, working days, business days, wkdays, school days
workdays night: weeknights
workday night: weeknight
weekend: wknd, wkend
weekends: wknds, wkends
holidays: holiday, public holidays, public holiday, bank holidays, bank holiday, hols
holidays: federal holidays, national holidays, statutory holidays
every: each, ea, eveyr, evrey, evry, ev, evey, each and every, every single
every day: everyday, evryday, every day of the week, 7 days a week, seven days a week
every workday: all weekdays, every day of the work week, every day of the working week
every hour: top of every hour, the top of every hour, at the top of every hour
daily: on a daily basis, dialy, dayly, dailly, dailey, daliy, daiy
weekly: on a weekly basis, weekley
monthly: on a monthly basis
every night: everynight
every other: alternate, alternating, every alternate
biweekly: bi - weekly, bi weekly
bimonthly: bi - monthly, bi monthly
semimonthly: semi - monthly, semi monthly
semiannually: semi - annually, semi annually, half - yearly, half yearly
yearly: annually, annual
next: nxt
coming: upcoming, this coming, this upcoming
last: final
second to last: penultimate, next to last, next - to - last
until: til, till, untill, up to, up until, up till
through: thru
starting: starts, commencing, as of, as from, effective
ending: ends, stopping
before: up to but not including, until but not including
except: with the exception of, excepting, aside from, omitting
except: excluding, excl, exc, apart from, other than, but not, skipping, skip, save for
except holidays: unless it is a holiday, unless its a holiday
following: that follows
occurrences: occurrence, occurences, occurances
exactly: precisely, promptly
at: right at, at or around, at or about
half: one - half
three quarter: three - quarters
rest of: remainder of
of every month: of any month
around: circa, approx, approximately, roughly, about, abt, ~
in around: in like
in the morning: in the am
pm: in the pm
february 29th: leap day
end of every month: every month end, each month end
now: right now
at: @, at like, at say
and: &, n, plus, as well as
on: that falls on, which falls on, falling on, that fall on
oclock: o clock
pm: pn, pmm
before: b 4
afternoon: after noon
please: pls, plz, thanks, thx, thank you, ty
forty: fourty
forever: until i cancel, till i cancel, until cancelled, until canceled, until deleted, ongoing
"""

SPELLINGS = {
    tuple(typed.split()): tuple(line.partition(": ")[0].split())
    for line in _SPELLINGS.strip().splitlines()
    for typed in line.partition(": ")[2].split(", ")
}


# "Ever" is a slip for "every" only before something that can come round.
SPELLINGS |= {
    ("ever", word): ("every", word)
    for word in (*WEEKDAYS, *PARTS_OF_DAY, "day", "week", "month", "year", "hour", "other")
}
SPELLINGS |= {("ever", word): ("every", "workday") for word in ("weekday", "workday")}


def _typos(word: str) -> set[str]:
    """A word with one inner letter dropped, doubled or swapped with the next."""
    inner = range(1, len(word) - 1)
    dropped = {word[:i] + word[i + 1 :] for i in inner}
    doubled = {word[:i] + word[i] + word[i:] for i in inner}
    swapped = {word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner}
    return (dropped | doubled | swapped) - {word}


# Only words this long are far enough from other words for a typo to be safe to correct.
_LONG_WORDS = (
    *WEEKDAYS,
    *PLURAL_WEEKDAYS,
    *MONTHS,
    "tomorrow",
    "tonight",
    "midnight",
    *PARTS_OF_DAY,
    *("minute", "minutes", "weekday", "weekdays", "weekend", "weekends", "weekly", "monthly"),
    *("everyday", "fortnight", "starting", "except"),
)
# Typos of those words that are words themselves.
_REAL_WORDS = {"staring", "stating", "minuets", "hors"}
SPELLINGS |= {
    (typo,): SPELLINGS.get((word,), (word,))
    for word in (*(word for word in _LONG_WORDS if len(word) > 5), "hours")
    for typo in _typos(word) - _REAL_WORDS
}

# The words of requests, then what people type for them. None of this changes a stored text.
_PLAIN_SPELLINGS = """
you: u, ya, yu
your: ur
are: r
please: pls, plz, plse, pleas, plez, plis, pleeease
thanks: thx, thnx, thanx, thnks, tnx, ty, ta, cheers, tia, thankyou, tysm
about: abt, bout, abut
what: wat, wot, wht
whats: wats, wots
can: cn
me: mee, meh
remind: rmd, rmnd, rem, remaind, remined, remimd, renind, remond, remund, remindme, emind, remin
reminder: remider, remainder, remindr, reminde, remindar, rmndr, rmdr, reminer
alarm: alram, alarn, alrm, alam
delete: del, delet, dleet
cancel: cancle, cancell, cncl, cansel
snooze: snooz, snoze, snz, zzz
move: mv, mvoe
change: chng, chg
list: lsit, lst
done: dun, dome, dne, doen, donr
taken: tkn
took: tuk, tooke, tooj, taked, tookk
yes: y, ya, ye, yea, yeh, yeah, yep, yup, yess, yesss, ys, yse, yas, aye, yah
no: nope, nah, naw
ok: k, kk, okay, okey, oki
"""
PLAIN_SPELLINGS = {
    typed: line.partition(": ")[0]
    for line in _PLAIN_SPELLINGS.strip().splitlines()
    for typed in line.partition(": ")[2].split(", ")
}
PLAIN_SPELLINGS |= {
    typo: word
    for word in (
        *("remind", "reminder", "reminders", "remember", "forget", "please", "delete", "cancel"),
        *(
            "snooze",
            "change",
            "reschedule",
            "resume",
            "remove",
            "taken",
            "both",
            "took",
            "everything",
        ),
    )
    for typo in _typos(word) - {"forge", "pleas"}
}
