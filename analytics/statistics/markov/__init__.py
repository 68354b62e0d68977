"""Wang's Markov model of how many relevant results each page of a ranked list holds."""
