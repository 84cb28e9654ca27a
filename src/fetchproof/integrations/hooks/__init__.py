"""The check inside a coding agent. It runs before each command, so heavy imports wait until they are needed."""
