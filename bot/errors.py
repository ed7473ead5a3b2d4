class InputError(Exception):
    """Something the user typed or supplied is wrong. The message is one line that names the cause."""
