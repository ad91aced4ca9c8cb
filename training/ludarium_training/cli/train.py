"""`ludarium train`, whose arguments are Hydra's."""

import argparse
import contextlib
from pathlib import Path

import yaml

from ludarium_training.extras import require
from ludarium_training.files import tentative_folder

DESCRIPTION = """\
Train an agent by self-play, with PPO by default. Settings are Hydra overrides, KEY=VALUE; --cfg prints them all.

examples:
  ludarium train game=alea total_steps=2e6 seed=1 out=runs/a
  ludarium train out=runs/a resume=true               go on after Ctrl-C or a kill
  ludarium train game=alea init=runs/a out=runs/b     fine-tune an agent
  ludarium train game=cetatea game.num_players=6 action_features=false
  ludarium train game=cetatea learner=mmd network=recurrent critic=central workers=2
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


def run(argv: list[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    require("train", "`ludarium train`")
    from ludarium_training.learning.compose import named_jobs
    from ludarium_training.learning.config import validated
    from ludarium_training.learning.launching import torchrun_size
    from ludarium_training.learning.overrides import key_of
    from ludarium_training.learning.run import check, train
    from ludarium_training.sweeps import train_on_cluster

    jobs = named_jobs(args.overrides, sweep=args.multirun, config_dir=args.config_dir, config_name=args.config_name)
    if (size := torchrun_size() or 1) > 1:
        if args.multirun or args.cluster is not None:
            raise ValueError("torchrun starts the workers of one run, so it cannot be combined with -m or --cluster")
        for job in jobs.values():
            if job.get("workers", 1) == 1 and "workers" not in map(key_of, args.overrides):
                job["workers"] = size
    if args.cfg:
        print(yaml.safe_dump_all(jobs.values(), sort_keys=False), end="")
        return 0
    if len(jobs) > 1 or args.cluster is not None:  # so that a sweep's last job does not fail hours in
        for job in jobs.values():
            config = validated(job)
            has_gpu_elsewhere = args.cluster is not None and config.device.startswith(("auto", "cuda"))
            check(config.model_copy(update={"device": "cpu"}) if has_gpu_elsewhere else config)
    with contextlib.ExitStack() as stack:
        if args.multirun and (unplaced := [name for name, job in jobs.items() if job["out"] is None]):
            root = stack.enter_context(tentative_folder("sweep"))
            for name in unplaced:
                jobs[name]["out"] = str(root / name)
        configs = list(jobs.values())
        for folder in map(train, configs) if args.cluster is None else train_on_cluster(configs, args.cluster):
            print(f"Trained {folder}")
    return 0
