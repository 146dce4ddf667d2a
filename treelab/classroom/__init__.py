"""The commands around the lessons: the launcher, worksheets, marking and the course site."""
