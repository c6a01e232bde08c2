"""From a file to a Panel, and calendars."""
