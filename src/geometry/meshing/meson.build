sources += files(
)
sources += files('lattice.c', 'tetrahedra_quality.c')
