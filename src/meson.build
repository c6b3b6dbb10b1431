foreach folder : ['base', 'math', 'geometry', 'vertices', 'particles', 'rigid', 'mpm', 'fem',
  'spring', 'sph', 'pbd', 'smoke', 'heat', 'forces', 'coupling', 'sensors', 'targets', 'engine',
  'io', 'jobs']
  subdir(folder)
endforeach
subdir('extension')
