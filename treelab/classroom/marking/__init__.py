"""Marking a folder of handed-in notebooks. Start with command.py.

Each notebook gets two processes: worker.py runs its cells, and watchdog.py enforces the limits.
"""
