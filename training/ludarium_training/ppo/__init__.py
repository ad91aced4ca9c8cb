"""Self-play PPO on MaskablePPO. Its public names are those of `ludarium_training`."""
