foreach folder : ['geometry', 'vertices', 'particles', 'rigid', 'mpm', 'fem', 'spring', 'sph', 'pbd',
  'smoke', 'heat', 'forces', 'coupling', 'sensors', 'targets', 'engine', 'tape']
  subdir(folder)
endforeach
subdir('extension')
