"""Registers each game with the other libraries."""

import pettingzoo


def register_environments(game_id: str) -> None:
    pettingzoo.register("aec", f"ludarium/{game_id}", "ludarium.adapters.aec:AecEnv", kwargs={"game": game_id})
