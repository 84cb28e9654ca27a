"""What the agent CLIs share, so that all run on equal terms. A CLI's own file holds its flags and reads its events."""
