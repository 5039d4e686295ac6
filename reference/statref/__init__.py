"""Classical statistical learning in plain numpy, one subpackage a chapter."""
