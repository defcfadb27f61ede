"""Rooms as synchronous state machines: an event and the time go in, effects come out."""
