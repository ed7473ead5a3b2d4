"""The ladder's entry point. With other arguments it is the command line; with none, `play`."""

import sys

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if any(argument.startswith("--GamePort") for argument in arguments):
        from ladder.join import main as join

        join(arguments)
    else:
        from lab.cli.main import main

        names_command = arguments and not arguments[0].startswith("-")
        main(arguments if names_command else ["play", *arguments])
