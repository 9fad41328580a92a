"""The records, their transitions and the delivery policy. Pure: no clock and no I/O."""
