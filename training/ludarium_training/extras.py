"""Optional dependencies."""

from importlib.util import find_spec

_MODULES = {
    "train": ("torch", "safetensors", "stable_baselines3", "sb3_contrib", "hydra", "tensorboard", "filelock"),
    "play": ("flask", "markdown_it"),
    "cluster": ("ray",),
}


class MissingExtraError(ImportError):
    """Names an extra and the command that installs it."""


def require(extra: str, purpose: str) -> None:
    """Raises `MissingExtraError` unless this extra is installed."""
    if missing := [module for module in _MODULES[extra] if find_spec(module) is None]:
        from ludarium.core.extras import how_to_install

        raise MissingExtraError(
            f"{purpose} needs the extra [{extra}] ({', '.join(missing)} not found). {how_to_install(extra)}"
        )
