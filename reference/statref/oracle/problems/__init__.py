"""One module a problem, each with a `PROBLEM`. A name that starts with `_` is shared machinery."""
