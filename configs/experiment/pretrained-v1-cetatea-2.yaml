# @package _global_
# The run that made checkpoints/v1/cetatea-2. Gates differ in how often they fall, so each seal has its own embedding.
defaults:
  - override /game: cetatea
  - override /opponents: self

game: {num_players: 2}
total_steps: 1.6e8
average: 0.05
ppo:
  games: 2048
  steps: 96
  minibatch: 4096
  learning_rate: [3e-3, 0]
  entropy: [0.06, 0]
  entropy_by_kind: {card: [0.08, 0.02], seal: [0.015, 0], retake: [0.03, 0], passing: [0.03, 0], trap: [0.03, 0]}
  entropy_until: 0.7
  gae_lambda: 0.7
network:
  gather: true
  named: [march, card, seal]
  blocks: [phase, rounds_left, mover, rival, moves, pawns, soldiers, treasures, carried, gates, objectives, seals, gate_at_stake,
    battle_cards, traps, traps_unseen, trap_counts, scores]
  hidden: [128, 64]
  scorer: [64, 48]
