"""`ludarium train`."""

import argparse
from pathlib import Path

import yaml

DESCRIPTION = """\
Train an agent by self-play PPO. Settings are Hydra overrides, KEY=VALUE; --cfg prints them all.

examples:
  ludarium train game=alea total_steps=2e6 seed=1 out=runs/a
  ludarium train out=runs/a resume=true               go on after Ctrl-C or a kill
  ludarium train game=alea init=runs/a out=runs/b     fine-tune an agent
  ludarium train game=cetatea game.num_players=6 action_features=false
  ludarium train -m seed=1,2,3 out=runs/seeds         a sweep, with a folder for each job
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ludarium train", description=DESCRIPTION, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as game=aleph or ppo.epochs=2")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over values such as seed=1,2")
    parser.add_argument("-cd", "--config-dir", type=Path, help="your own configs; they replace packaged ones by name")
    parser.add_argument("-cn", "--config-name", default="train", help="the top config (default: train)")
    parser.add_argument("-c", "--cfg", nargs="?", const="job", choices=["job"], help="print the config; do not train")
    parser.add_argument("--cluster", metavar="ADDRESS", help="run the jobs on Ray: HOST:PORT, auto, or local")
    return parser


def main(argv: list[str]) -> None:
    args = _parser().parse_intermixed_args(argv)
    from ludarium_training.ppo.compose import compose_jobs
    from ludarium_training.ppo.config import validated
    from ludarium_training.ppo.folder import check_free
    from ludarium_training.ppo.run import settled, train
    from ludarium_training.sweeps import train_on_cluster

    jobs = compose_jobs(args.overrides, sweep=args.multirun, config_dir=args.config_dir, config_name=args.config_name)
    if args.cfg:
        print(yaml.safe_dump_all(jobs, sort_keys=False, allow_unicode=True), end="")
        return
    for config in map(validated, jobs):  # so that a sweep's last job does not fail hours in
        game = config.game.make()
        if config.out is not None:
            check_free(Path(config.out).expanduser(), settled(config, game))
    for run in map(train, jobs) if args.cluster is None else train_on_cluster(jobs, args.cluster):
        print(f"Trained {run}")
