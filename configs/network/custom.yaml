# Your own subclass of ludarium_training.Network. Add its arguments with +network.NAME=VALUE.
_target_: ???
