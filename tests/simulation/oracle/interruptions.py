"""When nothing could be sent, because a provider or Tickler itself was down."""


class Interruptions:
    def __init__(self):
        self._periods = []

    def add(self, start, length, channel=None):
        """With no channel, it is of everything."""
        self._periods.append((start, start + length, channel))

    def longest_clear(self, channel, start, end):
        """The longest time between these moments for which the channel could be used."""
        clear = [start - start]
        for began, ended, which in self._periods:
            if which in (None, channel) and began < end and ended > start:
                clear.append(began - start)
                start = ended
        return max(*clear, end - start)
