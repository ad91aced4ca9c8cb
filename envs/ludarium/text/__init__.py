"""The games in words, for language models: prompts, replies, an agent and an environment."""
