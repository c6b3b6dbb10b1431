sources += files(
)
sources += files('lattice.c', 'tetrahedra_quality.c')
sources += files('polygon.c')
subdir('planar')
