"""The Markov estimate, applied to a study: its pages, one model per engine, and their tables and charts."""
