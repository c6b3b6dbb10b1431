sources += files('files.c', 'joint.c', 'mass.c', 'robot.c', 'shape.c', 'tree.c', 'urdf.c')
sources += files('visual.c')
