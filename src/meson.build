foreach folder : ['base', 'geometry', 'io']
  subdir(folder)
endforeach
