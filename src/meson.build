foreach folder : ['base', 'geometry', 'io', 'jobs']
  subdir(folder)
endforeach
