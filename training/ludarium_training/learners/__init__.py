"""Methods that improve a network from a rollout, and the fit of our networks to sb3-contrib."""
