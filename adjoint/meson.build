foreach folder : ['geometry', 'rigid', 'mpm', 'forces', 'coupling', 'sensors', 'targets', 'engine', 'tape']
  subdir(folder)
endforeach
