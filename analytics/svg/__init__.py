"""Draws our Plotly figures as SVG, for a report that runs no script. It knows bars, lines and points."""
