"""`ludarium train`, whose arguments are Hydra's."""

from ludarium_training.extras import require


def run(argv: list[str]) -> int:
    require("train", "`ludarium train`")
    from ludarium_training.ppo.command import main

    main(argv)
    return 0
