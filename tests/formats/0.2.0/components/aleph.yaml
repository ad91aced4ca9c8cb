version: 1
width: 8
depth: 4
camp_rows: 2
obstacles: 3
army_points: 50
turn_limit: 3
at_limit: draw
armies:
  sol:
    commander:
      cost: 20
      life: 14
      attack: 9
      defence: 3
      move: 3
      red:
        straight: [1]
        diagonal: [1]
      green:
        straight: [2]
        diagonal: []
    warrior:
      cost: 5
      life: 7
      attack: 6
      defence: 2
      move: 2
      red:
        straight: [1]
        diagonal: []
      green:
        straight: []
        diagonal: [1]
    archer:
      cost: 5
      life: 4
      attack: 4
      defence: 2
      move: 2
      red:
        straight: [2, 3]
        diagonal: []
      green:
        straight: []
        diagonal: [1, 2]
    knight:
      cost: 10
      life: 12
      attack: 11
      defence: 3
      move: 4
      red:
        straight: [1]
        diagonal: []
      green:
        straight: []
        diagonal: [1]
    guardian:
      cost: 10
      life: 14
      attack: 8
      defence: 4
      move: 2
      red:
        straight: [1]
        diagonal: [1]
      green:
        straight: []
        diagonal: []
  luna:
    commander:
      cost: 20
      life: 13
      attack: 9
      defence: 3
      move: 2
      red:
        straight: [1]
        diagonal: [1]
      green:
        straight: []
        diagonal: [2]
    warrior:
      cost: 5
      life: 6
      attack: 6
      defence: 2
      move: 3
      red:
        straight: [1]
        diagonal: []
      green:
        straight: []
        diagonal: [1]
    archer:
      cost: 5
      life: 4
      attack: 4
      defence: 2
      move: 2
      red:
        straight: []
        diagonal: [2, 3]
      green:
        straight: [1, 2]
        diagonal: []
    mage:
      cost: 10
      life: 13
      attack: 11
      defence: 2
      move: 2
      red:
        straight: [2]
        diagonal: [2]
      green:
        straight: [1, 3]
        diagonal: []
    stalker:
      cost: 10
      life: 14
      attack: 14
      defence: 2
      move: 4
      red:
        straight: []
        diagonal: [1]
      green:
        straight: [1]
        diagonal: []
