foreach folder : ['base', 'math', 'geometry', 'vertices', 'rigid', 'mpm', 'fem', 'spring', 'heat',
  'forces', 'coupling', 'sensors', 'targets', 'engine', 'io', 'jobs']
  subdir(folder)
endforeach
