"""Other languages: the line protocol, exported cases and files of answers."""
