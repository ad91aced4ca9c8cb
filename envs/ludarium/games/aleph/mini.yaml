# Aleph, small enough to list: 3 by 2 cells, a commander and one recruit a side, and one turn each. Any damage kills.
version: 1
width: 3
depth: 1
camp_rows: 1
obstacles: 0
army_points: 25
turn_limit: 1
at_limit: holder
armies:
  sol:
    commander: {cost: 20, life: 1, attack: 1, defence: 1, move: 0}
    warrior:   {cost: 5, life: 1, attack: 1, defence: 1, move: 1, red: {straight: [1]}}
    archer:    {cost: 5, life: 1, attack: 1, defence: 1, move: 0, red: {diagonal: [1]}}
