class Refusal(Exception):
    """Something cannot be done as asked. The message is for the user: it names the cause in plain words."""
