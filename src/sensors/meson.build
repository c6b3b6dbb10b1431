sources += files('actuators.c', 'contacts.c', 'coordinates.c', 'energy.c', 'frame.c',
  'frame_sensors.c', 'labels.c', 'load.c', 'proximity.c', 'range.c', 'scene.c', 'sensors.c',
  'solver.c', 'subtree.c')
