"""Registers each game with the other libraries."""

import gymnasium
import pettingzoo


def register_environments(game_id: str) -> None:
    name = f"ludarium/{game_id}"
    pettingzoo.register("aec", name, "ludarium.adapters.aec:AecEnv", kwargs={"game": game_id})
    gymnasium.register(
        name,
        entry_point="ludarium.adapters.single:GymnasiumEnv",
        vector_entry_point="ludarium.adapters.vector:GymnasiumVectorEnv",
        kwargs={"game": game_id},
    )
