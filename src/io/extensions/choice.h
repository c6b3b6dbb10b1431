// An element's choice among the library's own kinds and the extensions'.
#ifndef IO_EXTENSIONS_CHOICE_H
#define IO_EXTENSIONS_CHOICE_H

#include "src/extension/description.h"
#include "src/io/attributes.h"
#include "src/io/extensions/catalogue.h"

// Both give the place of the value in `words`, or else `otherwise`. The last argument gets an
// extension's choice, or NULL.
int read_force_type(attributes *from, const catalogue *known, const char *words, int otherwise,
                    const pb_force **force);

// The law is in the report's arena, and lacks only its values.
int read_body_material(attributes *from, const catalogue *known, const char *words, int otherwise,
                       law_description **law);

#endif
