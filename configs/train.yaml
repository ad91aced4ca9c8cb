# A game's config picks its own ppo, network and opponents. One that you name on the command line comes first.
defaults:
  - _self_
  - learner: ppo
  - ppo: default
  - network: mlp
  - opponents: default
  - game: alea
  - experiment: null
  - optional experiment/tuned: ${oc.select:experiment}-${oc.select:learner}   # an experiment's settings for one learner

game:
  name: ???
  num_players: null     # null: the game's usual number
  variant: null
  components: null      # the path of a components file, or a list of those; train, test or mini
  reward: win           # win, rank or margin

total_steps: 2e6        # the learner's own decisions
action_features: true   # true: the assisted track; false: the plain one
context: false          # true: the network also reads the set of components in play
critic: own             # own: the network's value; central: corrected by a critic that sees every seat's observation
average: 0.0            # the agent's weights are an average over about this latest part of its updates; 0: the last ones
seed: 0
out: null               # null: a new folder under runs/
resume: false           # go on with the run in `out`, or start it if there is none
init: null              # a checkpoint or run to fine-tune; its network replaces this config's
trust: false            # let a checkpoint (init, an opponent) import a network from outside Ludarium
checkpoint_every: null  # steps; null: a twentieth of the run

eval:                   # at each checkpoint, with sampled actions, on deals that training never uses
  against: heuristic    # or a list
  games: 400            # 0: none
  nash_conv: false      # true: also the exact NashConv, at a table that is small enough

workers: 1              # processes, each with its own ppo.games and ppo.minibatch, that average their gradients
device: auto            # cpu, cuda or cuda:N; auto: a CUDA GPU if there is one
threads: 1              # torch's; more are slower unless their cores are idle
bf16: false             # faster on GPUs and on CPUs with bfloat16 instructions, slower on others
kernels: auto           # auto: the default networks run as compiled code where that is faster; torch: never
progress: true
