class RunError(Exception):
    """A game, build, check or transfer failed, through no fault of the input. One line says why."""
