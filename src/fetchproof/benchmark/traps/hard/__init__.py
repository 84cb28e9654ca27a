"""The suite `hard`: a careful person with a browser is right, and a script that trusts the first page is not."""
