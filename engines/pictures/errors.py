from engines.refusal import Refusal


class NotAPicture(Refusal):
    """These bytes cannot be shown as a picture."""
