"""Agents' logs as evidence: a log -> its tool calls -> what they brought from the web.

The agents' hooks read logs in work that has nothing to check, so only `exchanges` imports a third-party package.
"""
