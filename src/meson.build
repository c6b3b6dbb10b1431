foreach folder : ['base', 'math', 'geometry', 'rigid', 'sensors', 'engine', 'io', 'jobs']
  subdir(folder)
endforeach
