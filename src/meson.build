foreach folder : ['base', 'math', 'geometry', 'rigid', 'mpm', 'forces', 'coupling', 'sensors', 'targets', 'engine', 'io', 'jobs']
  subdir(folder)
endforeach
