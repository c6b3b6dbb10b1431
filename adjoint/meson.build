foreach folder : ['geometry', 'rigid', 'engine', 'tape']
  subdir(folder)
endforeach
