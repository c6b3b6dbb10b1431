foreach folder : ['geometry', 'rigid', 'mpm', 'forces', 'coupling', 'sensors', 'engine', 'tape']
  subdir(folder)
endforeach
