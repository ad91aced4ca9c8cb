"""The action features: what each legal action would do, as far as its seat can work that out."""
