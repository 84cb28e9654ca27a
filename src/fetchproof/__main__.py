"""The `fetchproof` command."""

import sys


def main() -> None:
    # An agent calls its hook before each command, so that spares itself the time that click takes to load.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from fetchproof.integrations.hooks import events

        sys.exit(events.main(sys.argv[2:]))
    from fetchproof import cli

    cli.main()


if __name__ == "__main__":
    main()
