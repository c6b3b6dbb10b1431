# The scripts share one scope, and the last one builds the page.
embed = executable('embed', 'embed.c', native: true)
foreach name, parts : {
  'report_style': files('page.css'),
  'report_script': files('page.js'),
}
  sources += custom_target(input: parts, output: name + '.c',
    command: [embed, '@OUTPUT@', name, '@INPUT@'])
endforeach
