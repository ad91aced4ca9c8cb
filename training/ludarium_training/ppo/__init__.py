"""The paths by which configs, checkpoints and saved `MaskablePPO` models name our classes. They never change."""
