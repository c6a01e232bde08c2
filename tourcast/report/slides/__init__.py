"""briefing.pptx: the page's main findings, as slides with charts that can be edited."""
