sources += files('advance.c', 'curve.c', 'front.c', 'loops.c', 'segment_tree.c', 'sizes.c', 'tiling.c')
