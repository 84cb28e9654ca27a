"""Files, HAR and WARC captures, read as documents."""
