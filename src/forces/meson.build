sources += files('central.c', 'forces.c', 'kind.c', 'noise.c', 'solver.c', 'turbulence.c', 'uniform.c')
sources += files('extension.c')
