"""The benchmark's judge: a key, a reply and a log in, verdicts out."""
