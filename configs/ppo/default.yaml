games: 512                    # played side by side
steps: 64                     # decisions in each of them, by anyone, for one update
minibatch: 1024
epochs: 1
optimizer: soap               # or adam
learning_rate: [4e-3, 0]      # at the start and at the end; or one number
entropy: [0.015, 0.003]       # likewise
entropy_by_kind: {}           # a kind of action, as in game.action_layout -> its own schedule
entropy_until: 1.0            # the part of the run in which these reach their ends
gae_lambda: 0.9
clip_range: 0.2
value_weight: 20
max_grad_norm: 0.5

# The return of a seat in training:
reward_weight: 0.5            # times the game's reward,
margin_weight: 1.0            # plus this times the margin reward, paid as the lead changes,
draw_penalty: 0.0             # less this if all seats share the win.
