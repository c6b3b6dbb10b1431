foreach folder : ['base', 'math', 'geometry', 'rigid', 'engine', 'io', 'jobs']
  subdir(folder)
endforeach
