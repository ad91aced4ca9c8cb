"""What every method of training shares: the config, collecting, the league, returns, the run and its files."""
