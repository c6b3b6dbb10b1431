sources += files('actuators.c', 'contacts.c', 'coordinates.c', 'energy.c', 'frame.c',
  'frame_sensors.c', 'labels.c', 'load.c', 'proximity.c', 'range.c', 'scene.c', 'sensors.c',
  'solver.c', 'subtree.c')
sources += files('pad/direct.c', 'pad/grid.c', 'pad/layer.c', 'pad/layout.c', 'pad/markers.c',
  'pad/model.c', 'pad/press.c', 'pad/solver.c')
sources += files('scan/solver.c', 'scan/view.c', 'signal/solver.c')
sources += files('thermal/model.c', 'thermal/network.c', 'thermal/patch.c', 'thermal/solver.c')
