foreach folder : ['base', 'math', 'geometry', 'rigid', 'mpm', 'forces', 'coupling', 'sensors', 'engine', 'io', 'jobs']
  subdir(folder)
endforeach
