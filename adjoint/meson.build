foreach folder : ['geometry', 'vertices', 'rigid', 'mpm', 'fem', 'spring', 'heat', 'forces',
  'coupling', 'sensors', 'targets', 'engine', 'tape']
  subdir(folder)
endforeach
