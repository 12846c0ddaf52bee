import time


def wait_for(condition, seconds=30, what=None):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {seconds} s in vain for {what or condition}; it was {value!r}")
        time.sleep(0.03)
    return value
