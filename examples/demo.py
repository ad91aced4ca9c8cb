"""`make demo`: trains an agent for Alea for about a minute, then holds a tournament."""

from ludarium_training import tournament, train

if __name__ == "__main__":
    run = train("game=alea", "total_steps=1.5e6", "checkpoint_every=1e5", "eval.games=100")
    early, *_, last = sorted(run.glob("checkpoints/step_*"))
    agents = [f"early={early}", f"last={last}", "heuristic", "random"]
    print("ludarium arena alea", *agents, "--games 800 --mixed 0", flush=True)
    print(tournament("alea", agents, games=800, mixed=0, progress=True))
