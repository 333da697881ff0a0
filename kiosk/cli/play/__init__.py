"""`wayside play`: a story in a terminal, for a person or for a program."""
