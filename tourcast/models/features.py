"""The `features` section: the table that learners see."""

from tourcast.models.calendar import Calendar


class Features(Calendar):
    """The table that learners see, and the holidays and events that `auto` uses too."""
