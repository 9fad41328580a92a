import pytest

from tickler.agent.sanitise import sanitise

TOOLS = ["get_weather", "stay_silent", "search"]


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("<thinking>See https://a.example `x`</thinking>\n\nRain at 5.", "Rain at 5."),
        ("Rain.\n\n<THINK>a <think> b</THINK>\n\nSun.", "Rain.\n\nSun."),
        ("Rain at 5.\n<thinking>Should I add", "Rain at 5."),
        ("It prints a<think> tag first.", "It prints a tag first."),
        ('<function_calls><invoke name="x">1</invoke></function_calls>Rain.', "Rain."),
        ("Rain.</thinking>", "Rain."),
        ("[INST]Rain.<|im_end|>", "Rain."),
        ('<answer><cite index="1-2">Rain.</cite></answer>', "Rain."),
        ("\x1b[31mRain\x1b[0m\x00.\r\nSun.", "Rain.\nSun."),
        ("NO_REPLY", ""),
        ('stay_silent(reason="nothing new")', ""),
        ("I used the get_weather tool to check.", "I used a tool to check."),
        ("Rain. `get_weather` says so.", "Rain. A tool says so."),
        ("It broke in /var/task/tickler/app.py:12.", "It broke in a file."),
        ("It broke in `/opt/python/tickler/app.py`.", "It broke in a file."),
        ("Saved to /home/sam/.local/tickler.db, as asked.", "Saved to a file, as asked."),
        (r"Saved to C:\Users\sam\tickler.db.", "Saved to a file."),
        ("⏰ [Background Job] Rain at 5.", "Rain at 5."),
        ("<think>x</think>\n**⏰ [Background Job]**\n⏰ [Background Job]: *Rain*", "*Rain*"),
    ],
)
def test_machinery_goes(written, sent):
    assert sanitise(written, TOOLS) == sent


@pytest.mark.parametrize(
    "text",
    [
        "Still no reply from Sam, and the alarm is silent.",
        "My search found it.",
        "See https://example.com/home/get_weather?next=/tmp/x and example.com/home/news.",
        "Write to NO_REPLY@example.com.",
        "Run `rm /tmp/cache` or put it in `/home/sam/bin`.",
        "```python\n`get_weather`\nget_weather('/tmp/x')  # <thinking>\n\n\n\npass\n```",
        "Try:\n\n    cat /tmp/x\n    get_weather()\n\nThat is all.",
        "Edit /etc/hosts and/or type /help. 3 < 4 > 2.",
        "Call forget_weather or get_weather_map.",
        "⏰ Bins go out at 7 👨‍👩‍👧",
    ],
)
def test_content_stays(text):
    assert sanitise(text, TOOLS) == text
