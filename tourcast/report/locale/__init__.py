"""The reader's language: its catalogues, and putting its words to messages."""
