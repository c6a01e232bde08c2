# Which of the Türkiye study's findings depend on what it leaves open: the seed, the blend rate α and the solver.
extends: turkiye_reasons.yaml
title: The Türkiye study over seeds and solvers

sweep:
  seed: [1, 2, 3, 4, 5]
  models.paper.solver: [{alpha: 0.3}, {alpha: 0.5}, {alpha: 0.7}, {alpha: null}, {kind: exact}]
