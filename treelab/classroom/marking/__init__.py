"""Marking a folder of handed-in notebooks. Start with command.py.

Each notebook gets two processes: worker.py runs its cells, and keeper.py holds that to its limits.
"""
