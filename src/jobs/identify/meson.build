sources += files('channels.c', 'columns.c', 'combinations.c', 'cost.c', 'findings.c',
  'formula.c', 'gradient.c', 'guess.c', 'hops.c', 'identify.c', 'inertias.c', 'linearize.c', 'marquardt.c',
  'normal.c', 'pack.c', 'quasi_newton.c', 'refresh.c', 'report.c', 'scatter.c', 'shooting.c', 'step.c', 'summary.c',
  'trials.c', 'uncertainty.c', 'unknowns.c', 'workers.c')
sources += files('clouds.c', 'leaps.c', 'replays.c')
