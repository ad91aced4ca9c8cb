version: 1
dice: 8
rounds: {2: 1}
forum_columns: {2: 5, 3: 5, 4: 6, 5: 7}
temple: {2: true, 3: true, 4: true, 5: true}
senate_winners: {2: 2, 3: 2, 4: 2, 5: 2}
equal_turns: false
province_values: [1, 2, 3, 4]
grey_provinces: 1
patrician_values: [1, 2, 3]
fortuna: {1: 8, 2: 14, 3: 8}
senate: {census: 2, colony: 3, conquest: 2, dynasty: 1, expanse: 1, mandate_men: 1,
  mandate_women: 1, marriage: 2, oratory: 1, piety: 1, stronghold: 1, thrift: 1, triumph: 2}
