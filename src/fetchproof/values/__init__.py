"""Numbers, money, quantities, durations, dates, codes, URLs and booleans: how each is read and compared."""
