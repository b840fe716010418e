"""The `pricebands` command starts here."""

import gc
import os
import sys


def main() -> None:
    """This tunes Python for a short run, runs the command, and exits with its status."""
    # Nothing here multiplies large matrices, and idle BLAS threads spin on the reader's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        gc.disable()  # imports make much to look through and nothing to free
        from pricebands.cli.app import run

        gc.freeze()
        gc.set_threshold(20_000)  # results are many small objects, and few are in cycles
        gc.enable()
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        print("pricebands: interrupted.", file=sys.stderr)
        status = 130
    gc.freeze()  # or Python would look through every result once more on its way out
    sys.exit(status)


if __name__ == "__main__":
    main()
