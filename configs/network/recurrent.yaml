_target_: ludarium_training.networks.recurrent.Recurrent
memory: 64         # the state of a GRU, which reads each of a seat's observations and the events before it
events: 32         # the width of an event's embedding
hidden: [128]      # the trunk, which reads the memory and the observation
scorer: [48, 32]   # shared by all legal actions
