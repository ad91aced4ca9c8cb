"""Networks over the legal actions only: what they are given, ours, and loading one as an agent."""
