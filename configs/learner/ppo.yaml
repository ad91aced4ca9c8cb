# For your own subclass of ludarium_training.Learner, set learner._target_, and add arguments with +learner.NAME=VALUE.
_target_: ludarium_training.learners.ppo.Ppo
