"""What the trainer's options achieve: NashConv on the small tables, a task that needs memory, and more workers."""
