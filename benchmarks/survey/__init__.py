"""Drawn statements of every kind, through every interface."""
