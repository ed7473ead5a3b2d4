class InputError(Exception):
    """What the user typed or supplied is wrong. The message is one line, naming the cause."""
