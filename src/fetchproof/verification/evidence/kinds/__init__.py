"""Each kind of document that is not HTML, turned into plain HTML so that the judge needs to know no format."""
