"""Handing out blind grids and saving what judges say."""
