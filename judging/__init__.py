"""The record: studies, queries, captures, documents, members, grids and judgements."""
